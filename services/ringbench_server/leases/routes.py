"""The routes that a runner calls to do a job."""

import tempfile
from collections.abc import Iterator
from typing import IO, Annotated

from fastapi import APIRouter, Depends, Path
from fastapi.responses import StreamingResponse

from ringbench.model import RunReport
from ringbench.model.protocol import Heartbeat, HeartbeatReply, Lease, Outcome, Part, Readiness
from ringbench.system.git import GitError
from ringbench_server.access.auth import RunnerToken
from ringbench_server.commits.mirror import Mirror
from ringbench_server.commits.submodules import fetch_submodules
from ringbench_server.core.api import Db, RowId
from ringbench_server.core.errors import Conflict, NotFound, Unavailable
from ringbench_server.fleet.models import Runner
from ringbench_server.jobs.models import Job
from ringbench_server.leases import leasing
from ringbench_server.leases.delivery import earlier_figures, store_part

router = APIRouter(tags=["leases"])
_PACK = "application/x-git-packed-objects"
_LeaseId = Annotated[str, Path(max_length=64)]


def _leased(session: Db, token: RunnerToken, lease: _LeaseId) -> Job:
    return leasing.leased_job(session, token, lease)


def _running(session: Db, token: RunnerToken, lease: _LeaseId) -> Job:
    job = _leased(session, token, lease)
    leasing.keep_alive(job)
    return job


RunningJob = Annotated[Job, Depends(_running)]


@router.post("/runners/{runner_id}/lease")
def take_lease(
    session: Db, token: RunnerToken, runner_id: RowId, body: Readiness | None = None
) -> Lease | None:
    """The most urgent job that the runner can do, or null."""
    runner = session.get(Runner, runner_id)
    if runner is None or runner.token_id != token.id:
        raise NotFound(f"this token has enrolled no runner {runner_id}")
    return leasing.lease_next(session, runner, body.trouble if body else None)


@router.post("/leases/{lease}/heartbeat")
def send_heartbeat(session: Db, job: RunningJob, body: Heartbeat) -> HeartbeatReply:
    job.progress, job.log = body.progress, body.log
    return HeartbeatReply(give_way=leasing.must_give_way(session, job))


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(lambda: file.read(2**20), b"")


@router.get(
    "/leases/{lease}/source",
    response_class=StreamingResponse,
    responses={200: {"content": {_PACK: {}}}},
)
def get_source(session: Db, job: RunningJob) -> StreamingResponse:
    """A git pack of the job's commits, so that a runner needs no access to the repository."""
    commits = [commit for commit in (job.commit, job.base) if commit]
    mirror = Mirror(job.project)
    session.commit()  # Heartbeats wait for the job's row.
    pack = tempfile.TemporaryFile()  # noqa: SIM115 (closed by _chunks)
    try:
        submodules = [sha for each in commits for sha in fetch_submodules(job.project, each)]
        mirror.write_pack([*(commit.sha for commit in commits), *submodules], pack)
    except GitError as error:
        pack.close()
        if mirror.is_awaited:
            raise Unavailable("the server has yet to fetch the repository again") from None
        raise Conflict(f"the server's mirror lacks the commit: {error}") from None
    return StreamingResponse(_chunks(pack), media_type=_PACK)


@router.get("/leases/{lease}/earlier")
def get_earlier_figures(session: Db, job: RunningJob) -> RunReport:
    """Figures that the runner may carry where the code and the fingerprint are unchanged."""
    return earlier_figures(session, job)


@router.post("/leases/{lease}/parts")
def post_part(session: Db, job: RunningJob, body: Part) -> HeartbeatReply:
    """Stores some impls' results. Posting them again changes nothing."""
    store_part(session, job, body)
    return HeartbeatReply(give_way=leasing.must_give_way(session, job))


@router.post("/leases/{lease}/outcome", status_code=204)
def post_outcome(session: Db, job: Annotated[Job, Depends(_leased)], body: Outcome) -> None:
    leasing.end_lease(session, job, body)
