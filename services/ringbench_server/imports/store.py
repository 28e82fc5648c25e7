"""Stores imported figures, each at most once."""

from collections import defaultdict

from sqlalchemy import select, text
from sqlalchemy.orm import Session

from ringbench.formats.figure import ImportedFigure
from ringbench.formats.importing import IMPORTED
from ringbench_server.commits.history import record_imported
from ringbench_server.commits.mirror import CommitInfo
from ringbench_server.commits.models import Commit
from ringbench_server.core.db import among, lock, now
from ringbench_server.fleet.testbeds import ensure_testbed
from ringbench_server.history.requests import request_levels
from ringbench_server.imports.spool import Spool
from ringbench_server.projects.models import Project
from ringbench_server.results.models import Series
from ringbench_server.results.store import Place, series_ids_of, store_results

_MARK = " (imported)"
# The limits keep the planner, which knows nothing of this import's rows yet, to look-ups.
_STORED = text("""
    SELECT found.* FROM unnest(CAST(:series AS int[]), CAST(:commits AS int[]),
        CAST(:values AS float[])) AS given(series, commit, value),
    LATERAL (
        (SELECT series_id, commit_id, value FROM results
        WHERE series_id = given.series AND commit_id = given.commit LIMIT 1)
        UNION ALL
        (SELECT series_id, commit_id, value FROM results
        WHERE series_id = given.series AND commit_id IS NULL AND value = given.value
            AND given.value IS NOT NULL LIMIT 1)
    ) found""")


def store_import(session: Session, project: Project, spool: Spool) -> int:
    """Returns how many figures were new."""
    lock(session, f"import {project.id}")
    commits, added, touched = _commits(session, project, spool), 0, set[int]()
    for chunk in spool.chunks():
        by_testbed: dict[tuple[str, str], list[ImportedFigure]] = defaultdict(list)
        for figure in chunk:
            by_testbed[_testbed_name(figure), figure.target].append(figure)
        for place, group in by_testbed.items():
            testbed = ensure_testbed(session, project, *place)
            series_ids = series_ids_of(session, testbed, group)
            if new := _unknown(session, group, series_ids, commits, spool.digest):
                figures, series, places = zip(*new, strict=True)
                added += store_results(session, testbed, figures, places, series_ids=series)
                touched.update(series)
    request_levels(session, select(Series.id).where(among(Series.id, touched)))
    return added


def _testbed_name(figure: ImportedFigure) -> str:
    """A name that no runner can have, so that a file never takes a measurement's place."""
    if figure.target == IMPORTED:
        return figure.testbed
    return figure.testbed.removesuffix(_MARK) + _MARK


def _commits(session: Session, project: Project, spool: Spool) -> dict[str, int]:
    """The commit id of each hash in the file, which may be abbreviated."""
    known: dict[str, list[str]] = defaultdict(list)
    for sha in session.scalars(select(Commit.sha).filter_by(project_id=project.id)):
        known[sha[:7]].append(sha)
    infos: dict[str, CommitInfo] = {}
    today = now()
    for written, (subject, timestamp) in spool.commits.items():
        full = [sha for sha in known[written[:7]] if sha.startswith(written)]
        sha = full[0] if len(full) == 1 else written
        infos[written] = CommitInfo(sha, subject, "", timestamp or today)
    ids = record_imported(session, project, list(infos.values()))
    return {written: ids[info.sha] for written, info in infos.items()}


def _unknown(
    session: Session,
    figures: list[ImportedFigure],
    series_ids: list[int],
    commits: dict[str, int],
    file: str,
) -> list[tuple[ImportedFigure, int, Place]]:
    commit_ids = [commits[figure.commit] if figure.commit else None for figure in figures]
    undated_values = [None if figure.timestamp else figure.value for figure in figures]
    values = _stored_values(session, series_ids, commit_ids, undated_values)
    new: list[tuple[ImportedFigure, int, Place]] = []
    for figure, series_id, commit_id in zip(figures, series_ids, commit_ids, strict=True):
        taken = values[series_id, commit_id] if commit_id else set()
        if figure.value in taken:
            continue
        if commit_id and not taken:
            taken.add(figure.value)
            new.append((figure, series_id, commit_id))
        elif figure.timestamp or figure.value not in values[series_id, None]:
            # A figure with no commit is known by its time or, lacking that too, by its file.
            undated = f"file {file} {figure.commit or ''}".rstrip()
            source = figure.timestamp.isoformat() if figure.timestamp else undated
            new.append((_as_rerun(figure) if commit_id else figure, series_id, source))
    return new


def _stored_values(
    session: Session,
    series_ids: list[int],
    commit_ids: list[int | None],
    values: list[float | None],
) -> dict[tuple[int, int | None], set[float]]:
    """Only those that bear on these figures, however many the series have."""
    stored: dict[tuple[int, int | None], set[float]] = defaultdict(set)
    given = {"series": series_ids, "commits": commit_ids, "values": values}
    for series_id, commit_id, value in session.execute(_STORED, given):
        stored[series_id, commit_id].add(value)
    return stored


def _as_rerun(figure: ImportedFigure) -> ImportedFigure:
    """A series has one figure per commit; a later run of that commit is kept beside its history."""
    note = "; ".join(filter(None, (f"another run of {figure.commit}", figure.note)))
    return figure.model_copy(update={"note": note})
