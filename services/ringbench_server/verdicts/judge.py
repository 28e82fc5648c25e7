"""Judges one commit on one testbed, and stores the verdict. Doing so again is harmless."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import ColumnElement, delete, func, insert, select, union
from sqlalchemy.orm import Session

from ringbench.model.comparison import Comparison, Verdict
from ringbench.model.policy import Policy
from ringbench.model.protocol import JobKind
from ringbench.model.verdict import needs_acceptance
from ringbench_server.commits.models import Commit
from ringbench_server.commits.policy import policy_or_default
from ringbench_server.decisions.ledger import key_of
from ringbench_server.fleet.models import Testbed
from ringbench_server.history.models import Level
from ringbench_server.history.requests import request_levels
from ringbench_server.jobs.models import MEASURING, OPEN_STATES, Job, Priority, Withdrawal
from ringbench_server.projects.models import Project
from ringbench_server.results.models import Figure, Series
from ringbench_server.verdicts.chain import reach_of
from ringbench_server.verdicts.comparing import Findings, Found, compare_stored
from ringbench_server.verdicts.models import Change, CommitVerdict, Judgement
from ringbench_server.verdicts.runs import request_run

# Noise that hides the answer twice will not be outwaited.
TIMING_TRIES = 2
# Further back it is backfill, which must not hold up new commits.
RECENT_COMMITS = 10
# No decision covers a failed check, so none may seem to settle its commit.
_UNDECIDABLE = ["a failed check"]


def has_figures(testbed: Testbed) -> ColumnElement[bool]:
    """For a query over commits."""
    here = (Figure.commit_id == Commit.id, Series.testbed_id == testbed.id)
    return select(Figure.id).join(Series).where(*here).exists()


def last_with_figures(session: Session, testbed: Testbed, before: int) -> Commit | None:
    earlier = select(Commit).filter_by(project_id=testbed.project_id)
    earlier = earlier.where(Commit.position < before, has_figures(testbed))
    return session.scalar(earlier.order_by(Commit.position.desc()).limit(1))


def judge(session: Session, project: Project, testbed: Testbed, commit: Commit) -> None:
    place = {"commit_id": commit.id, "testbed_id": testbed.id}
    stored = session.get(Judgement, place)
    if commit.position is None:
        if stored:
            stored.on_branch = stored.reviewed = False
            _refit_levels(session, testbed, commit)
        return
    measures = select(Job).filter_by(**place, kind=JobKind.MEASURE).order_by(Job.id)
    jobs = session.scalars(measures).all()
    base = last_with_figures(session, testbed, commit.position)
    policy = policy_or_default(project, base.sha) if base else Policy()
    found = compare_stored(session, [testbed], base, commit, policy)[testbed.id]
    measuring = any(job.state in OPEN_STATES for job in jobs)
    complete = any(job.completed_spec is not None for job in jobs)
    figured = session.scalar(select(Commit.id).filter_by(id=commit.id).where(has_figures(testbed)))
    broken_off = [job for job in jobs if figured or job.error not in list(Withdrawal)]
    if broken_off and not (complete or measuring):
        last = broken_off[-1]
        found.problems.append(f"{testbed.name}: job {last.id} {last.state}: {last.error}")
    awaited = _await_runs(session, testbed, commit, found.cases, measuring)
    keys = _store_changes(session, testbed, commit, found.cases, awaited)
    _refit_levels(session, testbed, commit)

    waits = bool(awaited) or (measuring and not complete)
    if not (figured or waits or found.cases or found.checks or found.problems):
        # No impl suits the testbed, or the job was withdrawn: there is nothing to say.
        session.execute(delete(Judgement).filter_by(**place))
        return
    base_id = base.id if base else None
    regressed = {each.pair.base_id for each in found.cases if each.verdict == Verdict.REGRESSED}
    last_good = _oldest(session, regressed | {base_id})
    remarks = Comparison(verdict=found.verdict, checks=found.checks, problems=found.problems)
    session.merge(
        Judgement(
            **place,
            verdict=_word(found, has_base=base is not None, waits=waits),
            base_id=base_id,
            since=_oldest(session, found.base_ids | {base_id}),
            suspects=1 if last_good is None else commit.position - last_good,
            same_code=found.same_code,
            remarks=remarks.model_dump(mode="json"),
            findings=keys + _UNDECIDABLE * any(c.verdict == Verdict.FAILED for c in found.checks),
            on_branch=True,
            reviewed=False,
        )
    )


def _word(found: Findings, has_base: bool, waits: bool) -> CommitVerdict:
    verdict = CommitVerdict(found.verdict)
    if verdict in (CommitVerdict.FAILED, CommitVerdict.REGRESSED):
        return verdict
    if waits:
        return CommitVerdict.PENDING
    in_doubt = found.problems or any(c.verdict == Verdict.INCONCLUSIVE for c in found.checks)
    return verdict if has_base or in_doubt else CommitVerdict.BASELINE


def _oldest(session: Session, base_ids: set[int | None]) -> int | None:
    """A position; None if some case has no base."""
    if None in base_ids:
        return None
    return min(session.get_one(Commit, each).position or 0 for each in base_ids)


def _await_runs(
    session: Session, testbed: Testbed, head: Commit, cases: Sequence[Found], measuring: bool
) -> set[int]:
    """Has the cases in doubt timed against their bases. Returns the series that wait for that."""
    by_base: dict[int | None, list[Found]] = defaultdict(list)
    for found in cases:
        if found.verdict == Verdict.INCONCLUSIVE:
            by_base[found.pair.base_id].append(found)
    awaited: set[int] = set()
    for base_id, group in by_base.items():
        base = session.get_one(Commit, base_id)
        names = {f.pair.series_id: (f.pair.scheme, f.pair.impl, f.pair.operation) for f in group}
        due = set(names.values())
        # Figures on their way would bring more cases, or a nearer base.
        if not (measuring or is_measuring_between(session, testbed, base, head)):
            priority = _priority(session, head)
            due = request_run(session, testbed, base, head, due, priority, TIMING_TRIES)
        awaited |= {series_id for series_id, name in names.items() if name in due}
    return awaited


def is_measuring_between(session: Session, testbed: Testbed, base: Commit, head: Commit) -> bool:
    jobs = select(Job.id).filter_by(testbed_id=testbed.id).join(Job.commit)
    jobs = jobs.where(Commit.position > base.position, Commit.position < head.position)
    return session.scalar(jobs.where(MEASURING, Job.state.in_(OPEN_STATES)).limit(1)) is not None


def _priority(session: Session, head: Commit) -> Priority:
    newest = select(func.max(Commit.position)).filter_by(project_id=head.project_id)
    recent = (session.scalar(newest) or 0) - (head.position or 0) < RECENT_COMMITS
    return Priority.TIMING if recent else Priority.BACKFILL


def _store_changes(
    session: Session,
    testbed: Testbed,
    commit: Commit,
    cases: Sequence[Found],
    awaited: set[int],
) -> list[str]:
    """Returns the keys of those that someone could decide on."""
    series = select(Series.id).filter_by(testbed_id=testbed.id)
    session.execute(
        delete(Change).filter_by(commit_id=commit.id).where(Change.series_id.in_(series))
    )
    made = [(found, found.as_case()) for found in cases]
    rows = [
        {
            "commit_id": commit.id,
            "series_id": found.pair.series_id,
            "base_id": found.pair.base_id,
            "verdict": case.verdict,
            "ratio": case.ratio if case.method else None,
            "reach": reach_of(case),
            "threshold": found.threshold,
            "awaited": found.pair.series_id in awaited,
            "finding": case.model_dump(mode="json", exclude_none=True),
        }
        for found, case in made
    ]
    if rows:
        session.execute(insert(Change).execution_options(render_nulls=True), rows)
    return [key_of(case) for _, case in made if needs_acceptance(case)]


def _refit_levels(session: Session, testbed: Testbed, commit: Commit) -> None:
    """A carried figure that starts no level moves none, and most figures are such."""
    touched = union(
        select(Figure.series_id).filter_by(commit_id=commit.id, carried=False),
        select(Level.series_id).filter_by(commit_id=commit.id),
        select(Change.series_id).filter_by(commit_id=commit.id),
    )
    ours = select(Series.id).filter_by(testbed_id=testbed.id)
    request_levels(session, ours.where(Series.id.in_(touched)))
