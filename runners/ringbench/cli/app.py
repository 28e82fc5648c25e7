"""The `ringbench` command. Each module of `commands` is one subcommand, loaded on demand."""

import errno
import importlib
import io
import pkgutil
import sys
from importlib import metadata
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from ringbench.cli import commands
from ringbench.system.errors import Exit, Failure, HostTrouble, InputError


class _LazyGroup(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        modules = pkgutil.iter_modules(commands.__path__)
        return [module.name.rstrip("_").replace("_", "-") for module in modules]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in self.list_commands(ctx):
            return None
        name = "import_" if cmd_name == "import" else cmd_name.replace("-", "_")
        target = importlib.import_module(f"{commands.__name__}.{name}").command
        if not isinstance(target, typer.Typer):
            function, target = target, typer.Typer(add_completion=False)
            target.command(cmd_name)(function)
        command = typer.main.get_command(target)
        command.name = cmd_name
        return command


app = typer.Typer(
    cls=_LazyGroup, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"ringbench {metadata.version('ringbench')}")
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Build, check and measure lattice-cryptography kernels on any processor."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # an ASCII locale must not stop a table at ×
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name="ringbench")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(Exit.BAD_INPUT)
    except HostTrouble as trouble:
        print(f"error: {trouble}", file=sys.stderr)
        sys.exit(Exit.HOST_TROUBLE)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        print(f"error: the disk is full: {error}", file=sys.stderr)
        sys.exit(Exit.HOST_TROUBLE)
    except Failure as failure:
        print(f"error: {failure.detail}\n{failure.log}".rstrip(), file=sys.stderr)
        sys.exit(Exit.FAILED)
