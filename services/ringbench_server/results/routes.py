from typing import Annotated

from fastapi import APIRouter, Depends, Query
from sqlalchemy import select
from sqlalchemy.orm import contains_eager

from ringbench.model import CheckStatus, Provenance
from ringbench_server.access.auth import ReadableProject
from ringbench_server.commits.history import find_commit
from ringbench_server.core.api import Db, RowId
from ringbench_server.core.db import as_dicts
from ringbench_server.core.errors import NotFound
from ringbench_server.core.pagination import MAX_LIMIT, Page, Paging, fetch_page, paginate
from ringbench_server.fleet.models import Testbed
from ringbench_server.results import queries
from ringbench_server.results.models import CheckRecord, Figure, Series
from ringbench_server.results.queries import Patterns, ResultFilter, matching
from ringbench_server.results.schemas import (
    CheckOut,
    SeriesHistory,
    SeriesOut,
    StoredResult,
)

router = APIRouter(prefix="/projects/{project}", tags=["results"])

Wanted = Annotated[ResultFilter, Depends()]
_REVISION = Query(max_length=200, description="Anything that git takes for a commit.")
Revision = Annotated[str, _REVISION]


@router.get("/results")
def list_results(
    session: Db,
    project: ReadableProject,
    wanted: Wanted,
    paging: Paging,
    commit: Annotated[str | None, _REVISION] = None,
    provenance: Annotated[list[Provenance] | None, Query()] = None,
) -> Page[StoredResult]:
    """By series, and within one in the order of arrival."""
    query = queries.select_results(project, wanted)
    if commit:
        query = query.where(Figure.commit_id == find_commit(session, project, commit).id)
    if provenance:
        query = query.where(Figure.provenance.in_(provenance))
    if after := paging.keys(2):
        # The index serves this bound, but not the one on both keys.
        query = query.where(Figure.series_id >= after[0])
    rows, cursor = fetch_page(session, query, paging, [Figure.series_id, Figure.id])
    return Page(items=queries.as_results(rows), next=cursor)


@router.get("/series")
def list_series(
    session: Db, project: ReadableProject, wanted: Wanted, paging: Paging
) -> Page[SeriesOut]:
    rows, cursor = fetch_page(session, queries.select_series(project, wanted), paging, [Series.id])
    return Page[SeriesOut](items=as_dicts(rows), next=cursor)


@router.get("/series/{series_id}")
def get_series(
    session: Db,
    project: ReadableProject,
    series_id: RowId,
    limit: Annotated[int, Query(ge=1, le=MAX_LIMIT, description="Newest points.")] = 1000,
) -> SeriesHistory:
    query = queries.select_series(project, ResultFilter()).where(Series.id == series_id)
    series = session.execute(query).first()
    if series is None:
        raise NotFound(f"the project has no series {series_id}")
    points = as_dicts(queries.series_points(session, project, series_id, limit))
    return SeriesHistory.model_validate(series._asdict() | {"points": points})


@router.get("/checks")
def list_checks(
    session: Db,
    project: ReadableProject,
    paging: Paging,
    commit: Revision = "HEAD",
    status: CheckStatus | None = None,
    scheme: Patterns = None,
    impl: Patterns = None,
    testbed: Patterns = None,
    target: Patterns = None,
    check: Patterns = None,
) -> Page[CheckOut]:
    query = select(CheckRecord).join(Testbed).options(contains_eager(CheckRecord.testbed))
    query = query.where(
        CheckRecord.commit_id == find_commit(session, project, commit).id,
        matching(CheckRecord.scheme, scheme),
        matching(CheckRecord.impl, impl),
        matching(Testbed.name, testbed),
        matching(Testbed.target, target),
        matching(CheckRecord.check, check),
    )
    if status:
        query = query.where(CheckRecord.status == status)
    return paginate(session, query, paging, [CheckRecord.id], CheckOut.model_validate)
