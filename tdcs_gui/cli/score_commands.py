"""The subcommand that rates other systems' scores."""

import json
from argparse import Namespace
from dataclasses import replace

from tdcs_gui.api.scores import ScoreFile, evaluate_scores
from tdcs_gui.cli.terminal import ProgressLine, show, tell
from tdcs_gui.core.errors import InputError
from tdcs_gui.core.wording import counted


def scores(arguments: Namespace, progress: ProgressLine) -> None:
    files = _files_of(arguments)
    if writes := arguments.report or arguments.export:
        from tdcs_gui.cli.outputs import check_outputs, write_outputs  # noqa: PLC0415 - slow

        check_outputs(arguments)
    rated = evaluate_scores(*files, callback=progress)
    progress.clear()
    for line in (*rated.reading, *(f"Note: {note}" for note in rated.notes)):
        tell(line)
    show(json.dumps(rated.to_json(), indent=2) if arguments.json else rated)
    if writes:
        write_outputs(arguments, rated, (), progress)


def _files_of(arguments: Namespace) -> list[ScoreFile]:
    if len(arguments.genuine) != len(arguments.impostor):
        raise InputError("Give one --impostor for each --genuine.")
    lists = map(ScoreFile, arguments.genuine, arguments.impostor)
    files = [*map(ScoreFile, arguments.files), *lists]
    names = arguments.names or [""] * len(files)
    alike = arguments.alike if arguments.alike[1:] else (arguments.alike or ["auto"]) * len(files)
    for option, values in (("--name", names), ("--alike", alike)):
        if len(values) != len(files):
            raise InputError(
                f"{option} is given {counted(len(values), 'time')}, for "
                f"{counted(len(files), 'system')}."
            )
    return [replace(f, name=n, alike=a) for f, n, a in zip(files, names, alike, strict=True)]
