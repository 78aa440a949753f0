"""The subcommands that run experiments, and that list what can be run."""

import json
import textwrap
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tdcs_gui.api import experiments
from tdcs_gui.api.datasets import collection_of
from tdcs_gui.api.experiments import run_experiment, run_sweep
from tdcs_gui.cli.outputs import check_outputs, write_outputs
from tdcs_gui.cli.settings import experiment_of
from tdcs_gui.cli.terminal import ProgressLine, show, tell
from tdcs_gui.core.errors import InputError
from tdcs_gui.core.methods.options import format_value
from tdcs_gui.core.methods.registry import all_methods, method_faults
from tdcs_gui.data.collection import Collection
from tdcs_gui.experiment.design import Design
from tdcs_gui.experiment.loading import load_data
from tdcs_gui.experiment.presets.catalogue import PRESETS, find_preset, run_preset
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.experiment.views.color_ranking import in_every_space, ranking_table
from tdcs_gui.project.history import Outcome
from tdcs_gui.project.report import notes_of


def _measure(
    arguments: Namespace,
    progress: ProgressLine,
    spec: Experiment,
    compute: Callable[[Collection], Outcome],
    as_table: Callable[[Any], object] = str,
) -> None:

    Design.of(spec)
    check_outputs(arguments)
    collection = collection_of(spec, progress)
    outcome = compute(collection)
    progress.clear()
    for line in outcome.dataset.reading:
        tell(line)
    for note in notes_of(outcome):
        tell(f"Note: {note}")
    show(
        json.dumps(outcome.to_json(), indent=2)
        if arguments.json
        else f"{outcome.dataset}\n\n{as_table(outcome)}"
    )
    write_outputs(arguments, outcome, collection, progress)


def _running(
    runner: Callable[..., Outcome], spec: Experiment, arguments: Namespace, progress: ProgressLine
) -> Callable[[Collection], Outcome]:
    return lambda collection: runner(
        spec, callback=progress, jobs=arguments.jobs, data=load_data(spec, collection, progress)
    )


def run(arguments: Namespace, progress: ProgressLine) -> None:
    spec = experiment_of(arguments)
    _measure(arguments, progress, spec, _running(run_experiment, spec, arguments, progress))


def sweep(arguments: Namespace, progress: ProgressLine) -> None:
    spec = experiment_of(arguments)
    _measure(arguments, progress, spec, _running(run_sweep, spec, arguments, progress))


def rank(arguments: Namespace, progress: ProgressLine) -> None:
    spec = experiment_of(arguments, methods=["2dlda"])
    if len(spec.methods) > 1:
        raise InputError("Colour spaces are ranked for one method. Give -m once.")
    spec = replace(spec, methods=in_every_space(spec.methods[0], arguments.matrix))
    compute = _running(run_experiment, spec, arguments, progress)
    _measure(arguments, progress, spec, compute, ranking_table)


def reproduce(arguments: Namespace, progress: ProgressLine) -> None:

    spec = experiment_of(arguments, repeats=find_preset(arguments.preset).repeats)

    def compute(collection: Collection) -> Outcome:
        return run_preset(
            arguments.preset, spec, collection, callback=progress, jobs=arguments.jobs
        )

    _measure(arguments, progress, spec, compute)


def ask(arguments: Namespace, progress: ProgressLine) -> None:
    spec = experiment_of(arguments)
    if arguments.question.lower() != "face" and "methods" not in arguments:
        # A project's saved methods are for its comparisons.
        spec = replace(spec, methods=())

    def compute(collection: Collection) -> Outcome:
        return experiments.ask(
            arguments.question, spec, callback=progress, jobs=arguments.jobs, collection=collection
        )

    _measure(arguments, progress, spec, compute)


def methods(arguments: Namespace, progress: ProgressLine) -> None:

    for fault in method_faults():
        tell(fault)
    for name, estimator in all_methods().items():
        show(f"{name}: {estimator.title}. {estimator.summary}")
        defaults = estimator().get_params()
        for option in estimator.options:
            setting = f"  {option.name}={format_value(defaults[option.name])}".ljust(20)
            show(
                textwrap.fill(option.help, 100, initial_indent=setting, subsequent_indent=" " * 20)
            )
    show(
        "\nAn option may list values (pca=50/100) or a range (dims=4..16..2); dims may be “search”."
    )


def presets(arguments: Namespace, progress: ProgressLine) -> None:

    for name, preset in PRESETS.items():
        show(f"{name:14}{preset.title} ({preset.database})")
