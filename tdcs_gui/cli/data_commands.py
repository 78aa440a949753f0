"""The subcommands that inspect, export and fetch data."""

import json
from argparse import Namespace

from tdcs_gui.cli.settings import experiment_of
from tdcs_gui.cli.terminal import ProgressLine, show, tell
from tdcs_gui.core.errors import InputError
from tdcs_gui.data.cache import cache_file
from tdcs_gui.data.cache import clear_cache as delete_cache
from tdcs_gui.data.catalogue import accept_file, catalogue
from tdcs_gui.data.catalogue import download as fetch
from tdcs_gui.data.crop_export import export_crops
from tdcs_gui.data.health import check_health
from tdcs_gui.experiment.loading import load_data


def info(arguments: Namespace, progress: ProgressLine) -> None:
    data = load_data(experiment_of(arguments), watch=progress)
    summary = data.summary
    progress.clear()
    if arguments.json:
        show(json.dumps(summary.to_json(), indent=2))
        return

    show(summary)
    for skipped in summary.skipped:
        show(f"Skipped {skipped.path}: {skipped.reason}")
    for finding in check_health(data.first):
        show(finding.message)


def crop(arguments: Namespace, progress: ProgressLine) -> None:

    data = load_data(experiment_of(arguments), watch=progress)
    export_crops(data.collection, data.first, arguments.target, progress)
    progress.clear()
    for skipped in data.first.skipped:
        tell(f"Skipped {skipped.path}: {skipped.reason}")
    show(f"Wrote {len(data.first.images):,} crops to {arguments.target}")


def download(arguments: Namespace, progress: ProgressLine) -> None:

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
    path = accept_file(entry, arguments.file) if arguments.file else fetch(entry, progress)
    progress.clear()
    show(path)


def clear_cache(arguments: Namespace, progress: ProgressLine) -> None:

    show(f"Deleted {delete_cache() / 1e6:,.1f} MB from {cache_file().parent}")
