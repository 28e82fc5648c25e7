"""What every router needs: a transaction, the base of schemas, and bounded parameter types."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import Depends, Path
from pydantic import BaseModel, ConfigDict
from sqlalchemy.orm import Session

from ringbench_server.db import transaction

PREFIX = "/api/v1"


def _session() -> Iterator[Session]:
    with transaction() as session:
        yield session


# The function scope commits before the answer is sent, so a 2xx means that the write is stored.
Db = Annotated[Session, Depends(_session, scope="function")]
RowId = Annotated[int, Path(ge=1, le=2**31 - 1)]


class Output(BaseModel):
    model_config = ConfigDict(
        from_attributes=True, json_schema_serialization_defaults_required=True
    )


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
