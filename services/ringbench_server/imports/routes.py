import json
import tempfile
from collections.abc import AsyncIterator
from itertools import chain
from typing import IO, Annotated

from anyio import Lock
from anyio.lowlevel import RunVar
from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import StreamingResponse

from ringbench.formats.figure import ImportReport
from ringbench.formats.importing import parse_unit_flags, stream_results
from ringbench.formats.numbers import DecimalMark
from ringbench.formats.source import Options
from ringbench.formats.text import decode
from ringbench_server.access.auth import AdministeredProject
from ringbench_server.core.api import Db
from ringbench_server.core.errors import Invalid
from ringbench_server.imports.spool import Spool
from ringbench_server.imports.store import store_import

router = APIRouter(tags=["import and export"])

_Hint = Annotated[str | None, Query(max_length=200)]
_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


_turn = RunVar[Lock]("import")


async def _file(request: Request) -> AsyncIterator[IO[bytes]]:
    """The body as it is, whatever its content type claims: `curl --data-binary` says "form"."""
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise Invalid("send the file itself as the body, as `curl --data-binary @FILE` does")
    if _turn.get(None) is None:
        _turn.set(Lock())
    with tempfile.TemporaryFile() as upload:
        async for chunk in request.stream():
            upload.write(chunk)
        # One at a time, since each holds its whole file in memory.
        async with _turn.get():
            upload.seek(0)
            yield upload


@router.post(
    "/projects/{project}/imports",
    response_model=ImportReport,
    openapi_extra={"requestBody": {"required": True, "content": _FILE}},
)
def import_results(
    # First, so that an upload holds no connection to the database. Reading it admits the caller.
    file: Annotated[IO[bytes], Depends(_file, scope="function")],
    session: Db,
    project: AdministeredProject,
    format: _Hint = None,
    testbed: _Hint = None,
    scheme: _Hint = None,
    impl: _Hint = None,
    commit: _Hint = None,
    decimal: DecimalMark | None = None,
    unit: Annotated[list[str] | None, Query(max_length=100)] = None,
    dry_run: bool = False,
) -> StreamingResponse:
    """Reads another tool's result file. The parameters are the flags of `ringbench import`."""
    hints = Options(format, testbed, impl, commit, decimal, parse_unit_flags(unit or []), scheme)
    name, skipped, figures = stream_results(decode(file.read()), hints)
    spool = Spool(figures)
    added = 0 if dry_run else store_import(session, project, spool)
    opening = (
        json.dumps({"format": name, "added": added, "skipped": skipped})[:-1] + ', "results": '
    )
    body = chain([opening.encode()], spool.as_json_array(), [b"}"])
    return StreamingResponse(body, media_type="application/json")
