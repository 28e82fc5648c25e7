"""Writes results, many rows to a statement."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any

from pydantic_core import to_json
from sqlalchemy import text
from sqlalchemy.orm import Session

from ringbench.model import Result
from ringbench_server.core.errors import Invalid
from ringbench_server.fleet.models import Fingerprint, Testbed

MAX_NAME_LENGTH = 200
Place = int | str
"""A commit's id or, for a figure without a commit, its source."""
_SeriesKey = tuple[str, str, str, str]
_key = attrgetter("scheme", "impl", "operation", "metric")

_WANTED = """json_to_recordset(CAST(:wanted AS json))
    AS wanted(scheme text, impl text, operation text, metric text, unit text)"""
_KNOWN_CASES = f"""{_WANTED} JOIN cases ON cases.project_id = :project
    AND (cases.scheme, cases.impl, cases.operation) = (wanted.scheme, wanted.impl, wanted.operation)
"""
_FIND_SERIES = text("""
    SELECT scheme, impl, operation, metric, series.id, unit
    FROM cases JOIN series ON series.case_id = cases.id AND testbed_id = :testbed
    WHERE project_id = :project AND scheme = ANY(:schemes) AND impl = ANY(:impls)""")
# Both insert in a fixed order, so that two writers cannot deadlock.
_ADD_CASES = text(f"""
    INSERT INTO cases (project_id, scheme, impl, operation)
    SELECT DISTINCT CAST(:project AS integer), scheme, impl, operation FROM {_WANTED}
    ORDER BY 2, 3, 4 ON CONFLICT DO NOTHING""")
_ADD_SERIES = text(f"""
    INSERT INTO series (case_id, testbed_id, metric, unit)
    SELECT cases.id, :testbed, metric, unit FROM {_KNOWN_CASES}
    ORDER BY 1, 3 ON CONFLICT DO NOTHING""")
_ADD_FIGURES = text("""
    WITH added AS (
        INSERT INTO results (fingerprint_id, job_id, commit_id, source, series_id, value,
            samples, q1, q3, low, high, carried, provenance, code_hash, note)
        SELECT :fingerprint, :job, new.*
        FROM json_to_recordset(CAST(:rows AS json)) AS new(
            commit int, source text, series int, value float,
            samples int, q1 float, q3 float, low float, high float,
            carried boolean, provenance text, code_hash text, note text)
        ON CONFLICT DO NOTHING RETURNING 1)
    SELECT count(*) FROM added""")


def store_results(
    session: Session,
    testbed: Testbed,
    results: Sequence[Result],
    places: Iterable[Place],
    *,
    fingerprint: Fingerprint | None = None,
    job_id: int | None = None,
    series_ids: Sequence[int] = (),
) -> int:
    """Returns how many were new. A series keeps the figure that it has for a place."""
    if not results:
        return 0
    series_ids = series_ids or series_ids_of(session, testbed, results)
    parameters = {
        "fingerprint": fingerprint.id if fingerprint else None,
        "job": job_id,
        "rows": to_json(list(map(_row, results, series_ids, places))).decode(),
    }
    return int(session.execute(_ADD_FIGURES, parameters).scalar_one())


def _row(result: Result, series_id: int, place: Place) -> dict[str, Any]:
    return {
        "source" if isinstance(place, str) else "commit": place,
        "series": series_id,
        "value": result.value,
        "carried": result.carried,
        # An enum would take longer to write out than the rest of the row.
        "provenance": str(result.provenance),
        "code_hash": result.code_hash,
        "note": result.note,
        **(vars(result.spread) if result.spread else {}),
    }


def series_ids_of(session: Session, testbed: Testbed, results: Sequence[Result]) -> list[int]:
    """For each result, its series, which is made if it is new."""
    place = {"project": testbed.project_id, "testbed": testbed.id}
    names = {
        "schemes": list({result.scheme for result in results}),
        "impls": list({result.impl for result in results}),
    }

    def find() -> dict[_SeriesKey, tuple[int, str]]:
        rows = session.execute(_FIND_SERIES, place | names).all()
        return {row[:4]: row[4:] for row in rows}

    keys, known = list(map(_key, results)), find()
    if missing := [result for key, result in zip(keys, results, strict=True) if key not in known]:
        wanted = {"wanted": to_json([_new_series(result) for result in missing]).decode()}
        session.execute(_ADD_CASES, place | wanted)
        session.execute(_ADD_SERIES, place | wanted)
        known = find()
    ids = []
    for key, result in zip(keys, results, strict=True):
        series_id, unit = known[key]
        if result.unit != unit:
            name = " ".join(key)
            raise Invalid(f"{name} is kept in {unit} on {testbed.name}, not in {result.unit}")
        ids.append(series_id)
    return ids


def _new_series(result: Result) -> dict[str, str]:
    fields = result.model_dump(include={"scheme", "impl", "operation", "metric", "unit"})
    for field, name in fields.items():
        if len(name) > MAX_NAME_LENGTH:
            raise Invalid(f"the {field} {name[:40]!r}… is over {MAX_NAME_LENGTH} characters long")
    return fields
