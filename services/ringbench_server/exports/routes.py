from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from sqlalchemy import Row, select

from ringbench.formats.exporting import EXPORTERS, ExportFormat
from ringbench.formats.figure import Figure
from ringbench.formats.published import published_figures
from ringbench_server.access.auth import ReadableProject
from ringbench_server.commits.history import find_commit
from ringbench_server.commits.models import Commit
from ringbench_server.core.api import Db
from ringbench_server.core.errors import Invalid
from ringbench_server.latest.queries import latest_results
from ringbench_server.results.queries import as_results, select_results
from ringbench_server.results.routes import Wanted
from ringbench_server.results.schemas import StoredResult

router = APIRouter(tags=["import and export"])

MAX_EXPORTED = 50_000
_FILES: dict[str, Any] = {exporter.media_type: {} for exporter in EXPORTERS.values()}


@router.get(
    "/projects/{project}/export", response_class=Response, responses={200: {"content": _FILES}}
)
def export_results(
    session: Db,
    project: ReadableProject,
    wanted: Wanted,
    format: ExportFormat = "csv",
    commit: Annotated[str | None, Query(max_length=200, description="Only this one's.")] = None,
    history: Annotated[bool, Query(description="Every figure, not only the latest.")] = False,
    published: Annotated[bool, Query(description="Add the papers' figures.")] = False,
) -> Response:
    """The latest figures as CSV, JSON, Markdown or LaTeX."""
    if commit or history:
        query = select_results(project, wanted)
        if commit:
            query = query.where(Commit.id == find_commit(session, project, commit).id)
        rows = session.execute(query.limit(MAX_EXPORTED + 1)).all()
    else:
        rows = latest_results(session, project, wanted, MAX_EXPORTED + 1)
    if len(rows) > MAX_EXPORTED:
        raise Invalid(f"more than {MAX_EXPORTED:,} figures match; name a scheme or a testbed")
    commits = select(Commit.sha, Commit.committed_at).filter_by(project_id=project.id)
    times = dict(session.execute(commits).all())
    figures = [_figure(result, times) for result in as_results(sorted(rows, key=_reading_order))]
    if published:
        figures += published_figures(wanted)
    exporter = EXPORTERS[format]
    disposition = f'attachment; filename="{project.slug}{exporter.suffix}"'
    headers = {"Content-Disposition": disposition, "X-Content-Type-Options": "nosniff"}
    return Response(exporter.write(figures), headers=headers, media_type=exporter.media_type)


def _reading_order(row: Row[Any]) -> tuple[object, ...]:
    series = (row.scheme, row.impl, row.operation, row.testbed, row.metric)
    return (*series, row.position is None, row.position or 0, row.id)


def _figure(result: StoredResult, commit_times: dict[str, datetime]) -> Figure:
    # An imported figure with no commit has the time of its run, if any, as its source.
    run_time = result.source if result.source and result.source[0].isdigit() else None
    timestamp = commit_times.get(result.commit or "", run_time)
    return Figure.model_validate(vars(result) | {"timestamp": timestamp})
