from collections import defaultdict
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from ringbench.formats.exporting import EXPORTERS
from ringbench.formats.published import PublishedFigure, published_figures
from ringbench.model import Result
from ringbench_server.access.auth import ReadableProject
from ringbench_server.core.api import Db, Output
from ringbench_server.core.errors import NotFound
from ringbench_server.fleet.models import Testbed
from ringbench_server.latest.queries import MAX_LATEST, latest_results
from ringbench_server.latest.standing import StandingOut, standing_failures, standings
from ringbench_server.methods.ranking import Ranking, is_speed, rank
from ringbench_server.methods.tables import TableFormat, write
from ringbench_server.projects.models import Project
from ringbench_server.results.queries import ResultFilter, as_results

router = APIRouter(prefix="/projects/{project}/methods", tags=["latest"])

_Name = Annotated[str, Query(max_length=200)]


class FailedImpl(Output):
    impl: str
    testbed: str
    commit: str
    checks: list[str]
    wrong: bool = Field(description="Its code is wrong, so it has no figure.")


class Size(Output):
    impl: str
    testbed: str
    metric: str
    value: float


class Operation(Output):
    name: str
    rankings: list[Ranking]
    sizes: list[Size]


class Methods(Output):
    testbeds: list[StandingOut]
    operations: list[Operation] = Field(description="Those that have figures of speed.")
    failed: list[FailedImpl]


def _methods(session: Session, project: Project, scheme: str) -> Methods:
    # The filter takes globs, so it may let more through.
    wanted, shown = ResultFilter(scheme=[scheme.replace("*", "?")]), standings(session, project)
    ours = as_results(latest_results(session, project, wanted, MAX_LATEST, shown))
    papers = published_figures(wanted)
    testbeds = select(Testbed.name, Testbed.isa).filter_by(project_id=project.id)
    isas = dict(session.execute(testbeds).all()) | {paper.testbed: paper.isa for paper in papers}
    by_operation: dict[str, list[Result]] = defaultdict(list)
    for figure in (*ours, *papers):
        if figure.scheme == scheme:
            by_operation[figure.operation].append(figure)
    operations = [
        Operation(
            name=name,
            rankings=rank(figures, isas),
            sizes=[Size.model_validate(figure) for figure in figures if figure.unit == "bytes"],
        )
        for name, figures in sorted(by_operation.items())
        if any(is_speed(figure) and not isinstance(figure, PublishedFigure) for figure in figures)
    ]
    failed = [
        FailedImpl(
            impl=impl,
            testbed=shown[testbed_id].testbed.name,
            commit=found.commit.sha,
            checks=found.failed,
            wrong=found.show_wrong_code,
        )
        for (testbed_id, owner, impl), found in sorted(standing_failures(session, shown).items())
        if owner == scheme
    ]
    return Methods(
        testbeds=[*map(StandingOut.of, shown.values())], operations=operations, failed=failed
    )


@router.get("")
def get_methods(session: Db, project: ReadableProject, scheme: _Name) -> Methods:
    """A scheme's impls ranked on each testbed, beside the papers' figures, and those that fail."""
    return _methods(session, project, scheme)


@router.get(
    "/export",
    response_class=Response,
    responses={200: {"content": {EXPORTERS[form.value].media_type: {} for form in TableFormat}}},
)
def export_methods(
    session: Db,
    project: ReadableProject,
    scheme: _Name,
    operation: _Name,
    testbed: Annotated[str | None, Query(max_length=200)] = None,
    format: TableFormat = TableFormat.CSV,
) -> Response:
    """One operation's table, with the best of each column and the others' factors."""
    methods = _methods(session, project, scheme)
    rankings = [
        ranking
        for found in methods.operations
        for ranking in found.rankings
        if found.name == operation and testbed in (None, ranking.testbed)
    ]
    if not rankings:
        raise NotFound(f"{scheme} has no figures of speed for {operation} there")
    names = {ranking.testbed for ranking in rankings}
    wrong = sorted({each.impl for each in methods.failed if each.wrong and each.testbed in names})
    title = f"{scheme} {operation}" + f" (wrong, so left out: {', '.join(wrong)})" * bool(wrong)
    headers = {"Content-Disposition": "attachment", "X-Content-Type-Options": "nosniff"}
    return Response(
        write(title, rankings, format), 200, headers, EXPORTERS[format.value].media_type
    )
