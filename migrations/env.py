"""Alembic's entry point. `ringbench_server.migrate` supplies the connection."""

from alembic import context

from ringbench_server import domains
from ringbench_server.db import Base

domains.load("models")
context.configure(connection=context.config.attributes["connection"], target_metadata=Base.metadata)
with context.begin_transaction():
    context.run_migrations()
