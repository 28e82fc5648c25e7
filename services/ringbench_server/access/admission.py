"""Authorises a request before its body is read, which FastAPI does ahead of all dependencies."""

from collections.abc import Iterator

from anyio import to_thread
from fastapi import Request
from fastapi.dependencies.models import Dependant
from sqlalchemy import exc
from starlette.exceptions import HTTPException
from starlette.types import Scope

from ringbench_server.access.auth import BEARER, Entitled, caller_of, own_project
from ringbench_server.access.models import Role
from ringbench_server.core.api import free_connection
from ringbench_server.core.db import transaction
from ringbench_server.core.errors import DATABASE_DOWN, ApiError
from ringbench_server.core.limits import MAX_BODY_BYTES, MAX_FORM_BYTES


async def admit(scope: Scope) -> int:
    """Returns the limit on the body. Only files and runners' reports may be large."""
    route, bearer = scope["route"], await BEARER(Request(scope))
    needs = list(_needs(route.dependant))

    def check() -> Role:
        with transaction() as session:
            caller = caller_of(session, bearer)
            for entitled in needs:
                token = entitled.check(caller)
            if slug := scope["path_params"].get("project"):
                own_project(session, slug, token)
            return token.role

    if not needs:
        return MAX_BODY_BYTES
    try:
        async with free_connection():
            role = await to_thread.run_sync(check)
    # FastAPI lets no other error out of reading a body.
    except ApiError as refusal:
        raise HTTPException(refusal.status, str(refusal)) from None
    except (exc.OperationalError, exc.TimeoutError):
        raise HTTPException(503, DATABASE_DOWN, {"Retry-After": "1"}) from None
    return MAX_BODY_BYTES if role == Role.RUNNER or route.body_field is None else MAX_FORM_BYTES


def _needs(dependant: Dependant) -> Iterator[Entitled]:
    if isinstance(dependant.call, Entitled):
        yield dependant.call
    for inner in dependant.dependencies:
        yield from _needs(inner)
