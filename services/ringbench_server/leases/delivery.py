"""What a measuring job delivers, and what it may carry over from earlier commits."""

from itertools import repeat

from sqlalchemy import func, select, text
from sqlalchemy.dialects.postgresql import distinct_on, insert
from sqlalchemy.orm import Session

from ringbench import model
from ringbench.model import MAX_LOG_CHARACTERS, Check, CheckStatus, Result, RunReport, Skip
from ringbench.model.protocol import JobKind, Part
from ringbench_server.core.errors import Invalid
from ringbench_server.fleet.models import Fingerprint
from ringbench_server.fleet.testbeds import ensure_fingerprint
from ringbench_server.jobs.models import Job
from ringbench_server.results.models import SKIPPED, CheckRecord, Figure, Series
from ringbench_server.results.queries import ResultFilter, as_results, select_results
from ringbench_server.results.store import MAX_NAME_LENGTH, store_results
from ringbench_server.verdicts.requests import request_verdict

_RECENT_JOBS = 8
_FORGET_REPLACED = text("""
    WITH checked AS (
        DELETE FROM checks WHERE commit_id = :commit AND testbed_id = :testbed
            AND scheme || '/' || impl = ANY(:impls))
    DELETE FROM results USING series JOIN cases ON cases.id = case_id
    WHERE commit_id = :commit AND series_id = series.id AND testbed_id = :testbed
        AND scheme || '/' || impl = ANY(:impls)
        AND (operation = ANY(:operations) OR scheme || '/' || impl = ANY(:wrong))""")
_FAILING = text("""
    SELECT count(*) FROM checks
    WHERE commit_id = :commit AND testbed_id = :testbed AND status = 'fail'""")


def _name(item: Result | Check | Skip) -> str:
    return f"{item.scheme}/{item.impl}"


def store_part(session: Session, job: Job, part: Part) -> None:
    """Each impl is stored once per job, and replaces what another job stored for the commit."""
    report = part.report
    _validate(job, part)
    fresh = set(part.covers) - set(job.delivered)
    if not fresh:
        return
    job.delivered = [*job.delivered, *sorted(fresh)]
    # Only attempts that deliver nothing count against a job.
    job.attempts = 1
    checks = [c for c in (*report.checks, *map(_as_check, report.skipped)) if _name(c) in fresh]
    wrong = {_name(check) for check in checks if check.shows_wrong_code}
    correct = fresh - wrong
    results = [result for result in report.results if _name(result) in correct]
    place = {"commit": job.commit_id, "testbed": job.testbed_id}
    operations = {result.operation for result in results}
    replaced = {"impls": [*fresh], "wrong": [*wrong], "operations": [*operations]}
    session.execute(_FORGET_REPLACED, place | replaced)
    _store_checks(session, job, checks)
    if results:
        fingerprint = ensure_fingerprint(session, job.testbed, report.testbeds[0])
        store_results(
            session,
            job.testbed,
            results,
            repeat(job.commit_id),
            fingerprint=fingerprint,
            job_id=job.id,
        )
    job.failed_checks = session.execute(_FAILING, place).scalar_one()
    request_verdict(session, job)


def _validate(job: Job, part: Part) -> None:
    report, covered = part.report, set(part.covers)
    if job.kind != JobKind.MEASURE:
        raise Invalid(f"job {job.id} is a comparison, and takes no parts")
    if report.results and len(report.testbeds) != 1:
        raise Invalid("a report with results must name exactly one testbed")
    if any(len(name) > 2 * MAX_NAME_LENGTH for name in covered):
        raise Invalid(f"a scheme's or an impl's name is over {MAX_NAME_LENGTH} characters long")
    items: list[Result | Check | Skip] = [*report.results, *report.checks, *report.skipped]
    for name, target in {(_name(item), item.target) for item in items}:
        if target != job.testbed.target or name not in covered:
            raise Invalid(f"{name} on {target} does not belong to this part")
    for result in report.results:
        if result.value < 0 or (result.value == 0 and result.metric in model.TIMED_METRICS):
            raise Invalid(f"{_name(result)} cannot take {result.value:g} {result.unit}")


def _as_check(skip: Skip) -> Check:
    names = skip.model_dump(exclude={"reason"})
    return Check(**names, check=SKIPPED, status=CheckStatus.UNAVAILABLE, detail=skip.reason)


def _store_checks(session: Session, job: Job, checks: list[Check]) -> None:
    # Of two reports of one check, a failure wins.
    ordered = sorted(checks, key=lambda check: check.status == CheckStatus.FAIL)
    rows = {
        (_name(check), check.check[:MAX_NAME_LENGTH]): {
            "commit_id": job.commit_id,
            "testbed_id": job.testbed_id,
            "job_id": job.id,
            "scheme": check.scheme,
            "impl": check.impl,
            "check": check.check[:MAX_NAME_LENGTH],
            "status": check.status,
            "detail": _storable(check.detail),
            "log": _storable(check.log),
            "findings": [
                {name: _storable(value) for name, value in finding.model_dump().items()}
                for finding in check.findings[: model.MAX_FINDINGS]
            ],
        }
        for check in ordered
    }
    if rows:
        session.execute(insert(CheckRecord), [*rows.values()])


def _storable(words: str) -> str:
    return words[-MAX_LOG_CHARACTERS:].replace("\0", "\ufffd")


def earlier_figures(session: Session, job: Job) -> RunReport:
    """The newest figure of each series among the testbed's recent jobs, under one fingerprint."""
    if not job.carry:
        return RunReport()
    recent = select(Job.commit_id).where(
        Job.testbed_id == job.testbed_id,
        Job.kind == JobKind.MEASURE,
        Job.trusted,
        Job.commit_id != job.commit_id,
        func.cardinality(Job.delivered) > 0,
    )
    commits = session.scalars(recent.order_by(Job.started_at.desc()).limit(_RECENT_JOBS)).all()
    query = select_results(job.project, ResultFilter()).where(
        Series.testbed_id == job.testbed_id,
        Figure.commit_id.in_(commits),
        Figure.code_hash.is_not(None),
        Figure.fingerprint_id.is_not(None),
    )
    newest = query.ext(distinct_on(Figure.series_id)).order_by(Figure.series_id, Figure.id.desc())
    rows = session.execute(newest).all()
    if not rows:
        return RunReport()
    fingerprint = session.get_one(Fingerprint, max(rows, key=lambda row: row.id).fingerprint)
    testbed = model.Testbed(
        name=job.testbed.name,
        target=job.testbed.target,
        isa=job.testbed.isa,
        fingerprint=fingerprint.fields,
    )
    results = as_results([row for row in rows if row.fingerprint == fingerprint.id])
    return RunReport(testbeds=[testbed], results=results)
