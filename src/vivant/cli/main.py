"""The `vivant` command: its subcommands, and how a failure reaches the user."""

import importlib
import io
import os
import sys
import warnings
from typing import Annotated

import typer

import vivant
from vivant.errors import VivantError, explain

_MODULE_OF_COMMAND = {
    "list": "listing",
    "new": "new",
    "play": "play",
    "studio": "studio",
    "render": "render",
    "web": "web",
}


def _show_version(asked: bool) -> None:
    if asked:
        print(f"vivant {vivant.__version__}")
        raise typer.Exit


def _about(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Living pictures. SCENE is a gallery name, file.py or file.py:name."""


def build(only: str | None = None) -> typer.Typer:
    """The command, with every subcommand, or with the one that is about to run."""
    app = typer.Typer(
        callback=_about,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [only] if only in _MODULE_OF_COMMAND else _MODULE_OF_COMMAND:
        app.command(name)(importlib.import_module(f"vivant.cli.{_MODULE_OF_COMMAND[name]}").command)
    return app


def main() -> None:
    warnings.formatwarning = _short_warning
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows has a narrow encoding, and a file's name may hold anything.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        build(next(iter(sys.argv[1:]), None))(prog_name="vivant")
    except Exception as error:
        problem = explain(error)
        is_ours = problem.file is None and not isinstance(
            error, VivantError | OSError | MemoryError
        )
        if is_ours or os.environ.get("VIVANT_TRACEBACK"):
            raise
        sys.exit(f"Error: {problem}")


def _short_warning(message: Warning | str, *_: object, **__: object) -> str:
    return f"Warning: {message}\n"
