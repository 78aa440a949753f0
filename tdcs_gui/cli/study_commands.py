"""The subcommand that runs a study."""

import json
import os
from argparse import SUPPRESS, ArgumentError, ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any

from tdcs_gui.api.studies import each_database, open_collections, run_study
from tdcs_gui.cli.arguments.study import add_experiment_options
from tdcs_gui.cli.outputs import check_outputs, write_outputs
from tdcs_gui.cli.settings import given_options, with_project_settings
from tdcs_gui.cli.terminal import ProgressLine, show, tell
from tdcs_gui.core.errors import InputError
from tdcs_gui.data.collection import Collection
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.experiment.studies.names import index_of
from tdcs_gui.experiment.studies.result import StudyResult
from tdcs_gui.experiment.studies.runner import attempted
from tdcs_gui.experiment.studies.settings import names_of
from tdcs_gui.experiment.views.study import study_finding
from tdcs_gui.project.report import database_notes

Options = dict[str, Any]


def study(arguments: Namespace, progress: ProgressLine) -> int:
    """Returns 1 if a part failed, and the rest is reported."""
    specs = _experiments(arguments)
    check_outputs(arguments)

    def tell_of(so_far: StudyResult) -> None:
        database = so_far.databases[-1]
        progress.clear()
        if run := database.comparison:
            tell(run.dataset)
            for line in (*run.dataset.reading, *(f"Note: {n}" for n in database_notes(database))):
                tell(f"  {line}")
        if database.resumed:
            tell("  Resumed: what an earlier start of this study had finished was not run again.")
        for failures in (False, True):
            for note in so_far.gap_notes(database, failures=failures):
                tell(note)

    try:
        collections = open_collections(specs, progress)
        result = run_study(
            specs,
            callback=progress,
            on_database=tell_of,
            jobs=arguments.jobs,
            collections=collections,
        )
        show(json.dumps(result.to_json(), indent=2) if arguments.json else _as_text(result))
        opened = [own if isinstance(own, Collection) else None for own in collections]
        write_outputs(arguments, result, opened, progress)
    except KeyboardInterrupt:
        progress.clear()
        tell("What was finished is kept. The same command resumes the study.")
        raise
    return 1 if result.failures else 0


def _as_text(study: StudyResult) -> str:
    curves = (
        f"{database.name}: {(table := sweep.table()).caption}\n{table}"
        for database in study.databases
        for sweep in database.sweeps
    )
    return "\n\n".join([study_finding(study), str(study), *curves])


def _experiments(arguments: Namespace) -> list[Experiment]:
    """One for each database: a project's settings, under the shared options, under its own."""
    shared, datasets = given_options(arguments), [arguments.dataset, *arguments.others]
    own: dict[str, list[str]] = {}
    for target, option in arguments.own:
        own.setdefault(target, []).append(option)
    # A number counts the DATASET arguments, and so covers all the databases of a project.
    given: list[Options] = []
    for number, dataset in enumerate(datasets, 1):
        options = shared | _named(dataset) | _parsed(own.pop(str(number), []))
        given += [options | {"database": s.database} for s in each_database(Experiment(**options))]
    names = names_of([Experiment(**options) for options in given])
    for target, texts in own.items():
        typed = [at for at, options in enumerate(given) if options["dataset"] == target]
        named = None if target.isdigit() and target not in names else index_of(target, names)
        if named is None and not typed:
            raise InputError(
                f"--for {target} names no database. Give a number from 1 to {len(datasets)}, or "
                f"one of: {', '.join(names)}."
            )
        for at in typed if named is None else [named]:
            given[at] |= _parsed(texts)
    return list(map(_experiment, given))


def _experiment(given: Options) -> Experiment:
    # A project that cannot be read fails later, as any other database would.
    spec = attempted(lambda: with_project_settings(given, suit=False))
    return Experiment(**given) if isinstance(spec, Exception) else spec


def _named(text: str) -> Options:
    dataset, _, name = text.rpartition(" as ")
    if dataset and not os.path.lexists(text):
        return {"dataset": dataset, "database": name.strip()}
    return {"dataset": text}


def _parsed(texts: Sequence[str]) -> Options:
    """The fields that `--for` sets, read as the options of the same names are."""
    parser = ArgumentParser(add_help=False, argument_default=SUPPRESS, exit_on_error=False)
    add_experiment_options(parser)
    try:
        parsed, unknown = parser.parse_known_args(["", *(f"--{t.lstrip('-')}" for t in texts)])
    except ArgumentError as error:
        raise InputError(f"--for: {error}.") from error
    options = given_options(parsed)
    del options["dataset"]
    if unknown or "methods" in options or (texts and not options):
        raise InputError(
            f"--for cannot set {', '.join(unknown or texts)}. It takes an option that may differ "
            "between the databases, such as split=first:5 or crop=align."
        )
    return options
