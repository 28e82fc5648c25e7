"""Issues tokens and finds them again. Only a digest is stored."""

import hashlib
import secrets
from collections.abc import Sequence

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from ringbench_server.access.models import Role, Token
from ringbench_server.projects.models import Project

_LIVE = select(Token).where(Token.digest == bindparam("digest"), Token.revoked_at.is_(None))


def new_secret() -> str:
    return f"rb_{secrets.token_urlsafe(32)}"


def digest_of(secret: str) -> str:
    # A secret has 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def issue_token(
    session: Session, name: str, role: Role, project: Project | None = None
) -> tuple[Token, str]:
    secret = new_secret()
    token = Token(name=name, role=role, project=project, digest=digest_of(secret))
    session.add(token)
    session.flush()
    return token, secret


def find_token(session: Session, secret: str) -> Token | None:
    return session.scalar(_LIVE, {"digest": digest_of(secret)})


def keyholders(session: Session) -> Sequence[int]:
    """The ids of the live admin tokens for the whole server."""
    live = select(Token.id).filter_by(role=Role.ADMIN, project_id=None, revoked_at=None)
    return session.scalars(live).all()
