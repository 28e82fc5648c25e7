from typing import Annotated

from fastapi import APIRouter, Query
from sqlalchemy import select

from ringbench_server.access.auth import ReadableProject
from ringbench_server.commits.history import find_commit
from ringbench_server.core.api import Db
from ringbench_server.core.errors import Invalid
from ringbench_server.core.pagination import Page
from ringbench_server.latest.matrix import CheckMatrix, check_matrix
from ringbench_server.latest.queries import MAX_LATEST, latest_results
from ringbench_server.results.models import Case
from ringbench_server.results.queries import as_results
from ringbench_server.results.routes import Wanted
from ringbench_server.results.schemas import StoredResult

router = APIRouter(prefix="/projects/{project}", tags=["latest"])


@router.get("/schemes")
def list_schemes(session: Db, project: ReadableProject) -> Page[str]:
    """The schemes that have figures."""
    schemes = select(Case.scheme).filter_by(project_id=project.id).distinct().order_by(Case.scheme)
    return Page(items=list(session.scalars(schemes)), next=None)


@router.get("/latest")
def list_latest_results(
    session: Db, project: ReadableProject, wanted: Wanted
) -> Page[StoredResult]:
    """Each testbed's figures at its newest measured commit; each imported series' last figure.

    An impl that a newer commit is known to break has none.
    """
    rows = latest_results(session, project, wanted, MAX_LATEST + 1)
    if len(rows) > MAX_LATEST:
        raise Invalid(f"more than {MAX_LATEST:,} figures match; name a scheme or a testbed")
    return Page(items=as_results(rows), next=None)


@router.get("/check-matrix")
def get_check_matrix(
    session: Db,
    project: ReadableProject,
    commit: Annotated[str | None, Query(max_length=200)] = None,
) -> CheckMatrix:
    """Every impl's checks on every testbed, at `commit` or at each testbed's newest."""
    return check_matrix(session, project, find_commit(session, project, commit) if commit else None)
