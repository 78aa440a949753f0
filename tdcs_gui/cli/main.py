"""The `tdcs` command's entry point."""

import atexit
import gc
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from tdcs_gui.cli.arguments.parser import build_parser
from tdcs_gui.cli.terminal import ProgressLine, tell
from tdcs_gui.core.errors import InputError, NeedsSetting
from tdcs_gui.experiment.spec import as_options

#: Each module's subcommands. Only the one in use is imported, which keeps the others quick.
_COMMANDS = {
    "experiment_commands": ("run", "sweep", "rank", "reproduce", "ask", "methods", "presets"),
    "study_commands": ("study",),
    "score_commands": ("scores",),
    "model_commands": ("train", "identify", "verify", "enrol", "people"),
    "data_commands": ("info", "crop", "update", "download", "clear-cache"),
}


def _command(name: str) -> Any:
    module = next(module for module, names in _COMMANDS.items() if name in names)
    return getattr(import_module(f"tdcs_gui.cli.{module}"), name.replace("-", "_"))


def _message(error: Exception) -> str:
    if isinstance(error, NeedsSetting):
        return error.worded([as_options(choice) for choice in error.choices])
    return str(error) or "There is not enough memory."


def main(argv: Sequence[str] | None = None) -> int:
    """Return 0 on success, 1 if part of a study failed, 2 for bad input and 130 on Ctrl+C."""
    if argv is None:
        # Collecting the libraries' objects, as they load and at exit, is a fifth of a short run.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    arguments = build_parser().parse_args(argv)
    progress = ProgressLine(quiet=getattr(arguments, "json", False))
    try:
        return _command(arguments.command)(arguments, progress) or 0
    except (InputError, OSError, MemoryError) as error:
        progress.clear()
        tell(f"tdcs: error: {_message(error)}")
        return 2
    except KeyboardInterrupt:
        progress.clear()
        tell("tdcs: cancelled")
        return 130
