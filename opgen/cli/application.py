"""The commands as one application. It imports only the one asked for, and turns failures into an exit status."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from opgen import __version__
from opgen.cli.output import note, print_findings
from opgen.workspace.errors import BadInput, CannotRun

# Each module has a function `command`.
_MODULES = {
    "init": "init",
    "new": "new",
    "lint": "lint",
    "generate": "generate",
    "eject": "eject",
    "adopt": "adopt",
    "show": "show",
    "run": "run",
    "test": "test",
    "graph": "graph",
    "import": "importing",
    "audit": "audit",
    "breaking": "breaking",
    "explain": "explain",
    "schema": "schema",
}

# As a shell reports a process that SIGINT ended.
_INTERRUPTED = 130


def _print_version(asked: bool) -> None:
    if asked:
        print(f"opgen {__version__}")
        raise typer.Exit


def _opgen(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """One YAML spec as the source of every file of a CANN operator.

    \b
    A new project:     opgen init && opgen new MyOp && opgen generate
    An existing repo:  opgen audit .  and then  opgen import . --out specs

    Exit status: 0 fine, 1 findings or stale files, 2 could not run.
    """


def _application(arguments: Sequence[str]) -> typer.Typer:
    application = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    application.callback()(_opgen)
    asked_for = [name for name in arguments[:1] if name in _MODULES]
    if "--version" not in arguments[:1]:
        for name in asked_for or _MODULES:
            application.command(name)(import_module(f"opgen.cli.{_MODULES[name]}").command)
    return application


def _dispatch(arguments: Sequence[str]) -> int:
    try:
        typer.main.get_command(_application(arguments)).main(list(arguments), prog_name="opgen")
    except SystemExit as stop:
        return int(stop.code or 0)
    except BadInput as error:
        print_findings(error.findings, err=True)
        return 1
    except CannotRun as error:
        note(f"error: {error}" + (f"\n  hint: {error.hint}" if error.hint else ""))
        return 2
    return 0


def _flush_or_drop_output() -> None:
    """Output that cannot be written would fail again at every later flush, the one at exit included."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def run(arguments: Sequence[str]) -> int:
    """Returns the exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = _dispatch(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except BrokenPipeError:
        _flush_or_drop_output()
        status = 1
    except OSError as error:
        _flush_or_drop_output()
        note(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
        status = 2
    return status
