"""What a gate compares with when its base is known to be broken."""

import glob
from collections import defaultdict
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from ringbench.model import CheckStatus, shows_wrong_code
from ringbench.model.protocol import JobSpec
from ringbench_server.commits.models import Commit
from ringbench_server.fleet.models import Testbed
from ringbench_server.jobs.models import Job, JobState
from ringbench_server.results.models import AT_COMMIT, Case, CheckRecord, Figure, Series
from ringbench_server.verdicts.judge import last_with_figures

Choice = dict[str, Any]


def baselines(
    session: Session, testbed: Testbed, base: Commit, choice: Choice, exact: bool
) -> list[tuple[Commit, Choice]]:
    """A job's base and cases, and then those of a job for each scheme's broken impls."""
    if base.position is None:
        return [(base, choice)]
    here = {"commit_id": base.id, "testbed_id": testbed.id}
    failures = select(CheckRecord.scheme, CheckRecord.impl, CheckRecord.check)
    broken = {
        (scheme, impl)
        for scheme, impl, check in session.execute(
            failures.filter_by(**here, status=CheckStatus.FAIL)
        )
        if shows_wrong_code(check, CheckStatus.FAIL)
    }
    unreadable = select(Job.id).filter_by(**here, base_id=None, state=JobState.FAILED)
    if not (broken or session.scalar(unreadable)):
        return [(base, choice)]
    last = last_with_figures(session, testbed, base.position + 1)
    if last and last is not base and not exact:
        return baselines(session, testbed, last, choice, exact=True)
    spec, groups = JobSpec.model_validate(choice), defaultdict(list)
    for scheme, impl in sorted(broken):
        wanted = spec.model_copy(update={"operations": []}).covers(scheme, impl, "")
        if wanted and (earlier := _last_figure(session, testbed, base, scheme, impl)):
            groups[earlier, scheme].append(glob.escape(impl))
    return [(base, choice)] + [
        (earlier, choice | {"schemes": [glob.escape(scheme)], "impls": impls})
        for (earlier, scheme), impls in groups.items()
    ]


def _last_figure(
    session: Session, testbed: Testbed, before: Commit, scheme: str, impl: str
) -> Commit | None:
    figured = select(Commit).join(Figure, AT_COMMIT).join(Series).join(Case)
    figured = figured.where(
        Series.testbed_id == testbed.id, Case.scheme == scheme, Case.impl == impl
    )
    earlier = figured.where(Commit.position < before.position, ~Commit.imported)
    return session.scalar(earlier.order_by(Commit.position.desc()).limit(1))
