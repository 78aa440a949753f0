"""Whether a run still matches what the window is set to."""

from dataclasses import replace

from tdcs_gui.core.errors import InputError
from tdcs_gui.data.collection import Collection
from tdcs_gui.data.summary import DatasetSummary
from tdcs_gui.experiment.design import Design
from tdcs_gui.experiment.presets.catalogue import as_presets_run
from tdcs_gui.experiment.questions.inquiry import Inquiry, as_asked
from tdcs_gui.experiment.spec import AUTO, Experiment
from tdcs_gui.experiment.studies.result import StudyResult
from tdcs_gui.experiment.variants import suited
from tdcs_gui.gui.state.preferences import with_network
from tdcs_gui.gui.state.session import Session
from tdcs_gui.project.database import Database
from tdcs_gui.project.history import Run, same_images

_IN_THE_WINDOW = {
    "crop": "crops",
    "preprocess": "lighting",
    "metric": "distance",
    "select": "search",
    "network_input": "the network's input",
    "detector": "face detector",
}


def staleness(run: Run, session: Session) -> str:
    """Why `run` is stale; empty if it is not."""
    outcome = run.outcome
    if not isinstance(outcome, StudyResult):
        return _why_stale(run, run.collection, outcome.spec, outcome.dataset, session)
    for collection, own in zip(run.collections, outcome.databases, strict=True):
        if session.database_of(collection) is None:
            return f"It includes {own.name}, which is not in this project."
        seen = own.comparison and own.comparison.dataset
        if seen and (reason := _why_stale(run, collection, own.spec, seen, session)):
            return reason if reason.startswith("These") else f"{own.name}: {reason}"
    return ""


def _why_stale(
    run: Run, collection: Collection, then: Experiment, seen: DatasetSummary, session: Session
) -> str:
    if (database := session.database_of(collection)) is None:
        return f"It was made from another dataset, {seen.name}."
    if not same_images(collection, database.collection, then.crops):
        return "The crops or labels have changed since."
    overview = session.overview
    if overview and overview.holds(collection, then) and overview.summary.content != seen.content:
        return "The image files have changed since."
    try:
        now = _repeated_now(run, then, database, session)
        if AUTO in then.crops and _is_unedited(database):
            # A study cropped it just as the window has since.
            now = replace(now, crops=then.crops)
        changed = Design.of(then).differences(Design.of(now))
    except InputError:
        return "The settings have changed since."
    names = [_IN_THE_WINDOW.get(name, name) for name in changed]
    return f"These settings have changed since: {', '.join(names)}." if names else ""


def _is_unedited(database: Database) -> bool:
    """Whether its crops are as they were read or found."""
    now, as_read = database.collection.crop_sets, database.collection.origin.crop_sets
    return all(own.options or own == as_read.get(name) for name, own in now.items())


def _repeated_now(run: Run, then: Experiment, database: Database, session: Session) -> Experiment:
    """What the window would run if the user asked for the same kind of run again."""
    is_shown = database.holds(session.collection)
    now = session.experiment_on(database)
    if run.kind == "study":
        return with_network(replace(now, methods=now.methods or then.methods))
    now = session.experiment if is_shown else suited(now, color=database.color)
    if run.kind == "reproduction":
        return as_presets_run(replace(now, crops=then.crops, repeats=then.repeats))
    if isinstance(run.outcome, Inquiry):
        now = as_asked(now)
        if run.outcome.question == "colour":
            now = replace(now, methods=then.methods)
    if now.split == "auto":
        known = session.overview if session.settled and is_shown else None
        now = replace(now, split=known.protocol if known else then.split)
    if not now.methods or run.is_ranking:
        now = with_network(replace(now, methods=then.methods))
    return replace(now, select=then.select, by=then.by) if run.kind == "sweep" else now
