"""The subcommand that rates other systems' scores."""

import json
from argparse import Namespace
from collections.abc import Sized
from dataclasses import replace

from tdcs_gui.api.scores import ScoreFile, evaluate_scores
from tdcs_gui.cli.outputs import check_outputs, write_outputs
from tdcs_gui.cli.terminal import ProgressLine, show, tell
from tdcs_gui.core.errors import InputError
from tdcs_gui.core.wording import counted
from tdcs_gui.experiment.scores.result import FileResult, told_apart
from tdcs_gui.experiment.scores.results import ScoreResults


def scores(arguments: Namespace, progress: ProgressLine) -> None:
    files = _files_of(arguments)
    check_outputs(arguments)
    rated = evaluate_scores(*files, callback=progress)
    if names := arguments.names:
        # Only now is it known which of the files are halves of one system's scores.
        _require_one_each("--name", names, rated.results)
        rated = ScoreResults(told_apart(list(map(FileResult.named, rated.results, names))))
    progress.clear()
    for line in (*rated.reading, *(f"Note: {note}" for note in rated.notes)):
        tell(line)
    show(json.dumps(rated.to_json(), indent=2) if arguments.json else rated)
    write_outputs(arguments, rated, (), progress)


def _files_of(arguments: Namespace) -> list[ScoreFile]:
    if len(arguments.genuine) != len(arguments.impostor):
        raise InputError("Give one --impostor for each --genuine.")
    lists = map(ScoreFile, arguments.genuine, arguments.impostor)
    files = [*map(ScoreFile, arguments.files), *lists]
    alike = arguments.alike if arguments.alike[1:] else (arguments.alike or ["auto"]) * len(files)
    _require_one_each("--alike", alike, files)
    return [replace(file, alike=own) for file, own in zip(files, alike, strict=True)]


def _require_one_each(option: str, values: Sized, systems: Sized) -> None:
    if len(values) != len(systems):
        times, count = counted(len(values), "time"), counted(len(systems), "system")
        raise InputError(f"{option} is given {times}, for {count}.")
