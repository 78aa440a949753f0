"""Assemble the whole report of a comparison, a sweep, a reproduction or a study."""

from collections.abc import Iterable, Mapping
from typing import Any

from tdcs_gui.core.methods.options import format_value
from tdcs_gui.experiment.method_spec import describe
from tdcs_gui.experiment.presets.reproduction import Reproduction
from tdcs_gui.experiment.questions.inquiry import Inquiry
from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.scores.results import ScoreResults
from tdcs_gui.experiment.spec import REPEATED_FLAGS
from tdcs_gui.experiment.studies.command import shared_and_own, study_command, study_script
from tdcs_gui.experiment.studies.result import DatabaseResult, StudyResult
from tdcs_gui.experiment.sweep_result import SweepResult
from tdcs_gui.experiment.views.overlay import Overlay
from tdcs_gui.experiment.views.score_report import score_report
from tdcs_gui.experiment.views.sections import comparison_blocks, sweep_blocks
from tdcs_gui.experiment.views.study import database_blocks, databases_table, study_finding
from tdcs_gui.project.history import Outcome
from tdcs_gui.reports.blocks import Block, Report, Table, Text

#: Whatever has a report, or is one.
Reported = Outcome | StudyResult | ScoreResults | Report

NEEDS_A_PROJECT = (
    "This run used crops or labels edited by hand, which only a project holds, and none was saved. "
    "Save the project and export again to get a command."
)

SYNTHETIC = "These faces are synthetic, so the figures say nothing about real ones."


def _preset_of(outcome: Outcome) -> str:
    return outcome.preset if isinstance(outcome, Reproduction) else ""


def _question_of(outcome: Outcome) -> str:
    return outcome.question if isinstance(outcome, Inquiry) else ""


def command_of(outcome: Outcome | StudyResult) -> str:
    if isinstance(outcome, StudyResult):
        return study_command(outcome.specs)
    return outcome.spec.as_command(_preset_of(outcome), _question_of(outcome))


def script_of(outcome: Outcome | StudyResult) -> str:
    if isinstance(outcome, StudyResult):
        return study_script(outcome.specs)
    return outcome.spec.as_python(_preset_of(outcome), _question_of(outcome))


def lacks_its_project(outcome: Outcome | StudyResult) -> bool:
    specs = outcome.specs if isinstance(outcome, StudyResult) else [outcome.spec]
    return any(spec.lacks_its_project for spec in specs)


def notes_of(outcome: Outcome | StudyResult) -> list[str]:
    """Everything that a reader should know before trusting the numbers."""
    if isinstance(outcome, StudyResult):
        return outcome.notes
    dataset = outcome.dataset
    notes = []
    if dataset.synthetic:
        notes.append(SYNTHETIC)
    notes += [*dataset.left_out, *outcome.notes]
    if isinstance(outcome, RunResult):
        ours = dict.fromkeys(r.method.title for r in outcome.results if r.method.is_extension)
        notes += [f"{title} is our extension, and is in neither paper." for title in ours]
        notes += [f"{result.label}: {note}" for result in outcome.results for note in result.notes]
    return notes


def database_notes(database: DatabaseResult) -> list[str]:
    parts = filter(None, [database.comparison, *database.sweeps])
    return list(dict.fromkeys(note for part in parts for note in notes_of(part)))


def build_report(outcome: Reported) -> Report:
    if isinstance(outcome, Report):
        return outcome
    if isinstance(outcome, ScoreResults):
        return score_report(Overlay([], [], outcome.results))
    if isinstance(outcome, StudyResult):
        return _study_report(outcome)
    blocks: list[Block] = [
        Text(f"{outcome.dataset}."),
        *([Text(" ".join(outcome.dataset.reading))] if outcome.dataset.reading else []),
        *(Text(n, "warning") for n in notes_of(outcome)),
    ]
    if isinstance(outcome, RunResult):
        title, body = "Comparison of methods", comparison_blocks(outcome)
    elif isinstance(outcome, SweepResult):
        title, body = "Sweep", sweep_blocks(outcome)
    elif isinstance(outcome, Inquiry):
        title, body = outcome.title, [Text(outcome.answer), *outcome.blocks]
    else:
        title, body = outcome.title, outcome.blocks
    return Report(title, [*blocks, *body, *_provenance(outcome)])


def _study_report(study: StudyResult) -> Report:
    """The tables across databases, then about a page for each. Notes that all share come once."""
    ran = [(database, run) for database in study.databases if (run := database.comparison)]
    notes = [database_notes(database) for database, _ in ran]
    shared = [note for note in notes[0] if all(note in own for own in notes)]
    blocks: list[Block] = [
        Text(study_finding(study)),
        *(Text(note, "warning") for note in (*study.notes, *shared)),
        databases_table(study),
        *map(study.table, study.rates),
    ]
    for (database, run), own in zip(ran, notes, strict=True):
        blocks += [
            Text(str(run.dataset), "heading"),
            *([Text(" ".join(run.dataset.reading))] if run.dataset.reading else []),
            *(Text(note, "warning") for note in own if note not in shared),
            *database_blocks(database),
        ]
    common, each = shared_and_own(study.specs)
    settings = list(_in_words(common).items())
    for database, stated in zip(study.databases, each, strict=True):
        stated.pop("database", None)
        words = (f"{name}: {text}" for name, text in _in_words(stated).items())
        settings.append((database.name, "; ".join([database.spec.dataset, *words])))
    return Report(f"Study of {study.extent}", [*blocks, *_closing(study, settings)])


def _provenance(outcome: Outcome) -> list[Block]:
    spec = outcome.spec
    stated = {"dataset": spec.dataset, "metric": spec.metric, **spec.stated(_preset_of(outcome))}
    settings = _in_words(stated)
    if isinstance(outcome, RunResult):
        settings |= {r.label: describe(r.used_params) for r in outcome.results}
    return _closing(outcome, settings.items())


def _in_words(settings: Mapping[str, Any]) -> dict[str, str]:
    return {
        name: "; ".join(value) if name in REPEATED_FLAGS else format_value(value)
        for name, value in settings.items()
    }


def _closing(outcome: Outcome | StudyResult, settings: Iterable[tuple[str, str]]) -> list[Block]:
    return [
        Table("Settings", ["Setting", "Value"], [list(pair) for pair in settings]),
        Table(
            "Versions", ["Software", "Version"], [list(pair) for pair in outcome.versions.items()]
        ),
        Text("To repeat this run", "heading"),
        Text(NEEDS_A_PROJECT, "warning")
        if lacks_its_project(outcome)
        else Text(command_of(outcome), "code"),
    ]
