"""Index failed checks"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_index(
        op.f("ix_checks_commit_id"),
        "checks",
        ["commit_id"],
        unique=False,
        postgresql_where=sa.text("status = 'fail'"),
    )


def downgrade() -> None:
    op.drop_index(
        op.f("ix_checks_commit_id"),
        table_name="checks",
        postgresql_where=sa.text("status = 'fail'"),
    )
