from fastapi import APIRouter
from pydantic import Field
from sqlalchemy import select

from ringbench_server.access.auth import AdministeredProject, ReadableProject
from ringbench_server.api import Db, Output, RowId
from ringbench_server.commits.models import Commit
from ringbench_server.errors import NotFound
from ringbench_server.history.models import Level
from ringbench_server.history.renames import Rename, rename
from ringbench_server.pagination import Page, Paging, fetch_page
from ringbench_server.results.models import Series

router = APIRouter(prefix="/projects/{project}", tags=["history"])


class LevelOut(Output):
    """It lasts from its commit until the next level's."""

    commit: str
    position: int
    value: float = Field(description="The median.")
    ratio: float | None = Field(description="At a change point. Null where a segment starts.")
    noise: float | None = Field(description="Deviation over `value`. Null with too few readings.")
    fingerprint: int | None


class Renamed(Output):
    series: int


@router.get("/series/{series_id}/levels")
def list_levels(
    session: Db, project: ReadableProject, series_id: RowId, paging: Paging
) -> Page[LevelOut]:
    """A series' change points, segments and noise, newest first."""
    series = session.get(Series, series_id)
    if series is None or series.case.project_id != project.id:
        raise NotFound(f"the project has no series {series_id}")
    query = select(
        *(Commit.sha.label("commit"), Commit.position, Level.value, Level.ratio, Level.noise),
        Level.fingerprint_id.label("fingerprint"),
    ).join_from(Level, Commit)
    query = query.where(Level.series_id == series_id, Commit.position.is_not(None))
    rows, cursor = fetch_page(session, query, paging, [Commit.position], descending=True)
    return Page(items=[LevelOut.model_validate(row._asdict()) for row in rows], next=cursor)


@router.post("/renames")
def rename_series(session: Db, project: AdministeredProject, body: Rename) -> Renamed:
    """Gives a renamed scheme, impl, operation or testbed its old history."""
    return Renamed(series=rename(session, project, body))
