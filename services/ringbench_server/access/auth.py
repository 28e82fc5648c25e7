"""Route dependencies that say who may call. Those that give a project read `{project}`."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Path
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import ColumnElement, or_, select, true
from sqlalchemy.orm import Session

from ringbench_server.access.models import Role, Token
from ringbench_server.access.tokens import find_token
from ringbench_server.core.api import Db
from ringbench_server.core.errors import Forbidden, NotFound, Unauthorized
from ringbench_server.projects.models import Project

BEARER = HTTPBearer(auto_error=False)
_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(BEARER)]
_Slug = Annotated[str, Path(max_length=100, examples=["kernels"])]


def caller_of(session: Db, bearer: _Bearer) -> Token | None:
    if bearer is None:
        return None
    token = find_token(session, bearer.credentials)
    if token is None:
        raise Unauthorized("the token is unknown or revoked")
    return token


MaybeCaller = Annotated[Token | None, Depends(caller_of)]


@dataclass(frozen=True)
class Entitled:
    """Admits a token in one of `roles`. `admission` finds these among a route's dependencies."""

    roles: tuple[Role, ...]
    whole_server: bool = False

    async def __call__(self, token: MaybeCaller) -> Token:
        """A coroutine, or FastAPI would spend a thread on it."""
        return self.check(token)

    def check(self, token: Token | None) -> Token:
        if token is None:
            raise Unauthorized("this needs a token: sign in, or give one in RINGBENCH_TOKEN")
        if token.role not in self.roles:
            raise Forbidden(f"this needs the role {' or '.join(self.roles)}, not {token.role}")
        if self.whole_server and token.project_id is not None:
            raise Forbidden("this needs an admin token for the whole server, not for one project")
        return token


Caller = Annotated[Token, Depends(Entitled(tuple(Role)))]
Admin = Annotated[Token, Depends(Entitled((Role.ADMIN,)))]
ServerAdmin = Annotated[Token, Depends(Entitled((Role.ADMIN,), whole_server=True))]
RunnerToken = Annotated[Token, Depends(Entitled((Role.RUNNER,)))]
_Gatekeeper = Annotated[Token, Depends(Entitled((Role.GATE, Role.ADMIN)))]


def visible_to(token: Token | None) -> ColumnElement[bool]:
    """The projects that a caller may read. A runner's token opens none."""
    if token is None or token.role == Role.RUNNER:
        return ~Project.private
    if token.project_id is None:
        return true()
    return or_(~Project.private, Project.id == token.project_id)


def find_project(session: Session, slug: str, token: Token | None) -> Project:
    project = session.scalar(select(Project).where(Project.slug == slug, visible_to(token)))
    if project is None:
        raise NotFound(f"the project {slug!r} does not exist, or is private and needs its token")
    return project


def own_project(session: Session, slug: str, token: Token) -> Project:
    project = find_project(session, slug, token)
    if not token.reaches(project):
        raise Forbidden("the token belongs to another project")
    return project


def _readable(session: Db, project: _Slug, token: MaybeCaller) -> Project:
    return find_project(session, project, token)


def _gateable(session: Db, project: _Slug, token: _Gatekeeper) -> Project:
    return own_project(session, project, token)


def _administered(session: Db, project: _Slug, token: Admin) -> Project:
    return own_project(session, project, token)


ReadableProject = Annotated[Project, Depends(_readable)]
GateableProject = Annotated[Project, Depends(_gateable)]
AdministeredProject = Annotated[Project, Depends(_administered)]
