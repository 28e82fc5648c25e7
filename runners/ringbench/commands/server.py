"""`ringbench server`: the service's parts one by one, set up by RINGBENCH_* variables."""

from typing import Annotated

from typer import Option, Typer

from ringbench.server_extra import require_server

command = Typer(
    help="Run one part of the service, or look after its database.",
    no_args_is_help=True,
    add_completion=False,
)


@command.callback()
def _prepare() -> None:
    require_server()


@command.command()
def api(
    host: str = "127.0.0.1",
    port: Annotated[int, Option(min=1, max=65535)] = 8000,
    access_log: bool = False,
) -> None:
    """Serve the REST API and the dashboard."""
    from ringbench_server import serve

    serve.api(host, port, access_log)


@command.command()
def worker(
    concurrency: Annotated[int, Option(min=1, max=32)] = 4,
    beat: Annotated[bool, Option("--beat", help="Run the scheduler too.")] = False,
) -> None:
    """Run background tasks."""
    from ringbench_server import serve

    serve.worker(concurrency, beat)


@command.command()
def beat() -> None:
    """Run the scheduler that starts polls and sweepers. One is enough."""
    from ringbench_server import serve

    serve.beat()


@command.command()
def migrate() -> None:
    """Bring the database's schema up to date."""
    from ringbench_server.db import engine
    from ringbench_server.migrate import upgrade

    upgrade(engine())
