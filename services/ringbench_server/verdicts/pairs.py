"""The stored figures of two commits, series by series."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import text
from sqlalchemy.orm import Session

from ringbench.model import Provenance
from ringbench_server.commits.models import Commit
from ringbench_server.history.points import is_exact
from ringbench_server.verdicts.chain import LEAST_RATIO, Chain

# A series with no figure at the base, say because its impl was broken there, has its last one.
_PAIRS = text("""
    WITH paired AS (
        SELECT series_id, old.commit_id AS base_id, old.value AS base, new.value AS head,
            old.code_hash AS old_hash, new.code_hash AS new_hash,
            old.fingerprint_id AS old_setup, new.fingerprint_id AS new_setup,
            coalesce(new.provenance, old.provenance) AS provenance
        FROM (SELECT * FROM results WHERE commit_id = :base) old
        FULL JOIN (SELECT * FROM results WHERE commit_id = :head) new USING (series_id)
    ), ours AS (
        SELECT paired.*, testbed_id, case_id, metric, unit FROM paired
        JOIN series ON series.id = series_id WHERE testbed_id = ANY(:testbeds)
    ), completed AS MATERIALIZED (
        SELECT * FROM ours WHERE base IS NOT NULL
        UNION ALL
        SELECT ours.series_id, last.commit_id, last.value, head, last.code_hash, new_hash,
            last.fingerprint_id, new_setup, ours.provenance, testbed_id, case_id, metric, unit
        FROM ours LEFT JOIN LATERAL (
            SELECT results.* FROM results JOIN commits ON commits.id = commit_id
            WHERE results.series_id = ours.series_id AND position < :position
            ORDER BY position DESC LIMIT 1) last ON true
        WHERE base IS NULL
    )
    SELECT testbed_id, base_id, 0, series_id, scheme, impl, operation, metric, unit, base, head,
        provenance, old_setup IS NOT DISTINCT FROM new_setup
    FROM completed JOIN cases ON cases.id = case_id WHERE (old_hash = new_hash) IS NOT TRUE
    UNION ALL
    SELECT testbed_id, base_id, count(*), 0, '', '', '', '', '', NULL, NULL, '', true
    FROM completed WHERE old_hash = new_hash GROUP BY 1, 2""")
_CHAINS = text(f"""
    SELECT series_id, sum(ln(greatest(ratio, {LEAST_RATIO}))), sum(reach * reach), count(*)
    FROM changes JOIN commits ON commits.id = commit_id
    WHERE project_id = :project AND position > :low AND position <= :high
        AND series_id IN (SELECT unnest(CAST(:series AS int[])))
        AND verdict NOT IN ('added', 'removed')
    GROUP BY 1 HAVING count(ratio) = count(*)""")


class Pair(NamedTuple):
    """Ten thousand of these cost less than a thousand models."""

    testbed_id: int
    base_id: int | None
    # Unless 0, the row stands for that many series whose code is equal, and has no other field.
    same_code: int
    series_id: int
    scheme: str
    impl: str
    operation: str
    metric: str
    unit: str
    base: float | None
    head: float | None
    provenance: Provenance
    same_setup: bool

    @property
    def name(self) -> str:
        return f"{self.scheme}/{self.impl}/{self.operation}"

    def speaks_for_itself(self, target: str) -> bool:
        return self.same_setup and is_exact(self.metric, target, self.provenance)


def read_pairs(
    session: Session, testbed_ids: Collection[int], base: Commit, head: Commit
) -> list[Pair]:
    # Backwards, an earlier figure could be the head's own.
    forwards = head.position is None or (base.position or 0) < head.position
    parameters = {
        "base": base.id,
        "head": head.id,
        "position": base.position if forwards else None,
        "testbeds": list(testbed_ids),
    }
    return list(map(Pair._make, session.connection().execute(_PAIRS, parameters).all()))


def read_chains(
    session: Session, series_ids: list[int], base: Commit, head: Commit
) -> dict[int, tuple[Chain, int]]:
    """With its length, each series' chain from base to head, if no link of it is missing."""
    if not series_ids or base.position is None or head.position is None:
        return {}
    low, high = sorted((base.position, head.position))
    sign = 1 if base.position < head.position else -1
    # As text, since the driver takes longer over so long a list than the query runs.
    series = "{" + ",".join(map(str, series_ids)) + "}"
    span = {"project": base.project_id, "low": low, "high": high, "series": series}
    rows = session.connection().execute(_CHAINS, span).all()
    return {
        series_id: (Chain(sign * logarithm, squared_reach), links)
        for series_id, logarithm, squared_reach, links in rows
    }
