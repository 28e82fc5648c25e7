"""Command-line options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Tree = Annotated[
    Path | None,
    Option("--tree", help="Default: the current folder if it is a tree, else the bundled kernels."),
]
Config = Annotated[
    Path | None,
    Option(
        "--config", help="A ringbench.toml from outside the tree, whose paths start at the tree."
    ),
]
Targets = Annotated[list[str] | None, Option("--target", help="Repeatable. Default: native.")]
Schemes = Annotated[list[str] | None, Option("--scheme", help="A glob; repeatable.")]
Impls = Annotated[list[str] | None, Option("--impl", help="A glob; repeatable.")]
Operations = Annotated[list[str] | None, Option("--op", help="A glob; repeatable.")]
Compiler = Annotated[str | None, Option("--cc", help="The C compiler.")]
CompilerFlags = Annotated[str, Option("--cflags", help="Flags added after the tree's own.")]
Json = Annotated[bool, Option("--json", help="Print one JSON document.")]
Target = Annotated[str, Option("--target", help="How the code is built and run.")]
Testbed = Annotated[
    str | None, Option("--testbed", help="The testbed's name. Default: machine and target.")
]
Full = Annotated[bool, Option("--full", help="100 records, more operands, and sanitizers.")]
ConstantTime = Annotated[bool, Option("--constant-time", help="Check for timing leaks too.")]
Reuse = Annotated[
    bool, Option("--reuse", help="Skip checks that the same program has passed here before.")
]

DEFAULT_SERVER = "http://127.0.0.1:8000"
Server = Annotated[str, Option("--server", envvar="RINGBENCH_SERVER", help="The server's URL.")]
Token = Annotated[
    str | None, Option("--token", envvar="RINGBENCH_TOKEN", help="Safer in the variable.")
]
Project = Annotated[str, Option("--project", envvar="RINGBENCH_PROJECT", help="Its slug.")]
