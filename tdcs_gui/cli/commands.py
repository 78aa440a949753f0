"""What each subcommand does. Imports are local, so that each pays only for what it uses."""
# ruff: noqa: PLC0415

import json
import textwrap
from argparse import Namespace
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tdcs_gui.cli.terminal import ProgressLine, show, tell
from tdcs_gui.core.errors import InputError
from tdcs_gui.data.collection import Collection
from tdcs_gui.data.summary import DatasetSummary
from tdcs_gui.experiment.loading import collection_of, load_data
from tdcs_gui.experiment.spec import Experiment

if TYPE_CHECKING:
    from tdcs_gui.experiment.history import Outcome


def _experiment(arguments: Namespace, **defaults: Any) -> Experiment:
    """The options that were given, over a project's own settings where there is one."""
    names = {field.name for field in fields(Experiment)}
    given = defaults | {name: value for name, value in vars(arguments).items() if name in names}
    spec = Experiment(**given)
    if spec.from_project and not spec.revision:
        from tdcs_gui.experiment.project import project_settings

        saved = project_settings(Path(spec.dataset))
        spec = replace(saved, baseline="" if spec.methods else saved.baseline, over=())
        return replace(spec, **given)
    return spec


def _measure(
    arguments: Namespace,
    progress: ProgressLine,
    spec: Experiment,
    compute: Callable[[Collection], "Outcome"],
    as_table: Callable[[Any], object] = str,
) -> None:
    from tdcs_gui.experiment.method_spec import MethodSpec
    from tdcs_gui.experiment.reports import export
    from tdcs_gui.experiment.reports.compose import notes_of

    # Whatever can be refused is refused before the long part.
    for method in spec.methods:
        MethodSpec.parse(method)
    for path in arguments.report:
        export.checked_suffix(path, export.REPORT_SUFFIXES)
        if not path.absolute().parent.is_dir():
            raise InputError(f"The folder of {path} does not exist.")
    if arguments.export:
        export.check_export_folder(arguments.export)
    collection = collection_of(spec, progress)
    outcome = compute(collection)
    progress.clear()
    for note in notes_of(outcome):
        tell(f"Note: {note}")
    show(
        json.dumps(outcome.to_json(), indent=2)
        if arguments.json
        else f"{outcome.dataset}\n\n{as_table(outcome)}"
    )
    for path in arguments.report:
        export.save_report(outcome, path, progress)
    if arguments.export:
        export.export_all(outcome, collection, arguments.export, progress)
    progress.clear()


def _run(arguments: Namespace, progress: ProgressLine) -> None:
    from tdcs_gui.experiment.runner import run_experiment
    from tdcs_gui.experiment.sweep import run_sweep

    spec = _experiment(arguments)
    run = run_sweep if spec.over else run_experiment

    def compute(collection: Collection) -> "Outcome":
        return run(
            spec, watch=progress, jobs=arguments.jobs, data=load_data(spec, collection, progress)
        )

    _measure(arguments, progress, spec, compute)


def _rank(arguments: Namespace, progress: ProgressLine) -> None:
    from tdcs_gui.experiment.color_lab import in_every_space, ranking_table
    from tdcs_gui.experiment.runner import run_experiment

    spec = _experiment(arguments, methods=["2dlda"])
    if len(spec.methods) > 1:
        raise InputError("Colour spaces are ranked in front of one method. Give -m once.")
    spec = replace(spec, methods=in_every_space(spec.methods[0], arguments.matrix))

    def compute(collection: Collection) -> "Outcome":
        return run_experiment(
            spec, watch=progress, jobs=arguments.jobs, data=load_data(spec, collection, progress)
        )

    _measure(arguments, progress, spec, compute, ranking_table)


def _train(arguments: Namespace, progress: ProgressLine) -> None:
    from tdcs_gui.cli.model_commands import train

    train(_experiment(arguments, methods=(), split="auto"), arguments, progress)


def _use_model(arguments: Namespace, progress: ProgressLine) -> None:
    from tdcs_gui.cli import model_commands

    getattr(model_commands, arguments.command)(arguments)


def _reproduce(arguments: Namespace, progress: ProgressLine) -> None:
    from tdcs_gui.experiment.presets.catalogue import find_preset, reproduce

    spec = _experiment(arguments, repeats=find_preset(arguments.preset).repeats)

    def compute(collection: Collection) -> "Outcome":
        return reproduce(
            arguments.preset, spec, watch=progress, jobs=arguments.jobs, collection=collection
        )

    _measure(arguments, progress, spec, compute)


def _info(arguments: Namespace, progress: ProgressLine) -> None:
    data = load_data(_experiment(arguments), watch=progress)
    summary = DatasetSummary.of(data.collection.source, data.first)
    progress.clear()
    if arguments.json:
        show(json.dumps(summary.to_json(), indent=2))
        return
    from tdcs_gui.data.health import check_health

    show(summary)
    for skipped in summary.skipped:
        show(f"Skipped {skipped.path}: {skipped.reason}")
    for finding in check_health(data.first):
        show(finding.message)


def _crop(arguments: Namespace, progress: ProgressLine) -> None:
    from tdcs_gui.data.crop_export import export_crops

    data = load_data(_experiment(arguments), watch=progress)
    export_crops(data.collection, data.first, arguments.target, progress)
    progress.clear()
    for skipped in data.first.skipped:
        tell(f"Skipped {skipped.path}: {skipped.reason}")
    show(f"Wrote {len(data.first.images):,} crops to {arguments.target}")


def _download(arguments: Namespace, progress: ProgressLine) -> None:
    from tdcs_gui.data.catalogue import accept_file, catalogue, download

    entries = catalogue()
    if arguments.name is None:
        for name, entry in entries.items():
            show(
                f"{name}: {entry.about}\n  {entry.terms}\n  "
                f"{entry.path if entry.path.exists() else entry.url}"
            )
        return
    if arguments.name not in entries:
        raise InputError(
            f"There is no download “{arguments.name}”. Choose from {', '.join(entries)}."
        )
    entry = entries[arguments.name]
    tell(f"{entry.title}. {entry.terms}")
    path = accept_file(entry, arguments.file) if arguments.file else download(entry, progress)
    progress.clear()
    show(path)


def _methods(arguments: Namespace, progress: ProgressLine) -> None:
    from tdcs_gui.core.methods.options import format_value
    from tdcs_gui.core.methods.registry import all_methods, method_faults

    for fault in method_faults():
        tell(fault)
    for name, entry in all_methods().items():
        show(f"{name}: {entry.estimator.title}. {entry.estimator.summary}")
        defaults = entry.estimator().get_params()
        for option in entry.estimator.options:
            setting = f"  {option.name}={format_value(defaults[option.name])}".ljust(20)
            show(
                textwrap.fill(option.help, 100, initial_indent=setting, subsequent_indent=" " * 20)
            )
    show(
        "\nAn option may list values (pca=50/100) or a range (dims=4..16..2); dims may be “search”."
    )


def _presets(arguments: Namespace, progress: ProgressLine) -> None:
    from tdcs_gui.experiment.presets.catalogue import PRESETS

    for name, preset in PRESETS.items():
        show(f"{name:14}{preset.title} ({preset.database})")


def _clear_cache(arguments: Namespace, progress: ProgressLine) -> None:
    from tdcs_gui.data.cache import cache_file, clear_cache

    show(f"Deleted {clear_cache() / 1e6:,.1f} MB from {cache_file().parent}")


COMMANDS: dict[str, Callable[[Namespace, ProgressLine], None]] = {
    "run": _run,
    "sweep": _run,
    "reproduce": _reproduce,
    "rank": _rank,
    "train": _train,
    "identify": _use_model,
    "verify": _use_model,
    "enrol": _use_model,
    "info": _info,
    "crop": _crop,
    "download": _download,
    "methods": _methods,
    "presets": _presets,
    "clear-cache": _clear_cache,
}
