"""The subcommands that inspect, export and fetch data."""

import json
from argparse import Namespace
from pathlib import Path

from tdcs_gui.api.datasets import collection_of
from tdcs_gui.cli.settings import experiment_of, given_options
from tdcs_gui.cli.terminal import ProgressLine, show, tell
from tdcs_gui.core.errors import InputError
from tdcs_gui.data.catalogue import accept_file, catalogue
from tdcs_gui.data.catalogue import download as fetch
from tdcs_gui.data.crop_export import export_crops, is_crop_export, protect_source
from tdcs_gui.data.health import check_health
from tdcs_gui.data.images.cache import cache_file
from tdcs_gui.data.images.cache import clear_cache as delete_cache
from tdcs_gui.data.updating import read_anew
from tdcs_gui.experiment.loading import load_data
from tdcs_gui.experiment.networks import detector_file
from tdcs_gui.experiment.spec import Experiment, as_options
from tdcs_gui.project.database import chosen_database
from tdcs_gui.system.atomic import require_empty_folder
from tdcs_gui.system.file_guard import locked
from tdcs_gui.system.matrix_files import MATRIX_SUFFIXES


def info(arguments: Namespace, progress: ProgressLine) -> None:
    spec = experiment_of(arguments)
    data = load_data(spec, collection_of(spec, progress), progress, embed=False)
    summary = data.summary
    progress.clear()
    if arguments.json:
        for line in summary.reading:
            tell(line)
        show(json.dumps(summary.to_json(), indent=2))
        return
    show(summary)
    for line in summary.reading:
        show(line)
    for field in data.collection.origin.reading.fields if arguments.fields else ():
        show(f"  {field.name}={field.role}  ({field.examples})")
    for skipped in summary.skipped:
        show(f"Skipped {skipped.path}: {skipped.reason}")
    for finding in check_health(data.first):
        show(finding.message)


def crop(arguments: Namespace, progress: ProgressLine) -> None:
    spec, target = experiment_of(arguments), arguments.target
    collection = collection_of(spec, progress)
    protect_source(collection, target)
    if target.suffix.lower() not in MATRIX_SUFFIXES:
        require_empty_folder(target)
    elif target.exists() and not (arguments.replace or is_crop_export(target)):
        raise InputError(
            f"{target} exists, and is not an earlier export of crops. Choose another name, or "
            "give --replace."
        )
    data = load_data(spec, collection, progress, embed=False)
    export_crops(collection, data.first, target, progress)
    progress.clear()
    for line in data.summary.reading:
        tell(line)
    for skipped in data.first.skipped:
        tell(f"Skipped {skipped.path}: {skipped.reason}")
    show(f"Wrote {len(data.first.images):,} crops to {target}")


def update(arguments: Namespace, progress: ProgressLine) -> int:
    """Returns 1 if the images of some databases are missing, and the others were looked at."""
    from tdcs_gui.project.project import load_project, save_project  # noqa: PLC0415 - slow to import

    spec = Experiment(**given_options(arguments))
    path, relink = Path(spec.dataset), [spec.relink] if spec.relink else None
    is_told = bool(relink or spec.answers.stated())
    with locked(path):
        wanted = _to_update(path, spec.database, just_one=is_told)
        project = load_project(path, relink, progress, spec.database)
        for note in project.unopened.notes:
            tell(note)
        databases, updates, lost = project.databases, [], False
        for at, name in wanted.items():
            heading, old = f"{name}: " * (len(databases) > 1), databases[at].collection
            if missing := databases[at].missing:
                if len(wanted) == 1:
                    raise missing
                relinking = as_options({"database": name, "relink": "NEW_PLACE"})
                tell(f"{heading}{missing.worded([relinking])}")
                lost = True
                continue
            answers = old.origin.answers.joined(spec.answers)
            collection, changes = read_anew(old, answers, detector_file(spec), progress)
            progress.clear()
            if changes or is_told:
                project = project.with_collection(collection)
                updates.append(f"{heading}{changes or 'the images are the same'}")
                for line in collection.origin.reading.lines:
                    tell(heading + line)
        if updates:
            save_project(project, path, progress)
    progress.clear()
    rest = f"The rest of {path}" if lost else path
    show("\n".join(f"Updated {path}: {text}." for text in updates) or f"{rest} is up to date.")
    return int(lost)


def _to_update(path: Path, database: str, *, just_one: bool) -> dict[int, str]:
    """The names of the databases to read again, by their indices."""
    from tdcs_gui.project.project import project_databases  # noqa: PLC0415 - slow to import

    names, _ = project_databases(path)
    if not (database or just_one):
        return dict(enumerate(names))
    at = chosen_database(path, names, database)
    return {at: names[at]}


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
