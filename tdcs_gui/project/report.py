"""Assemble the whole report of a comparison, a sweep or a reproduction."""

from tdcs_gui.core.methods.options import format_value
from tdcs_gui.experiment.method_spec import describe
from tdcs_gui.experiment.presets.reproduction import Reproduction
from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.spec import REPEATED_FLAGS
from tdcs_gui.experiment.sweep_result import SweepResult
from tdcs_gui.experiment.views.sections import comparison_blocks, sweep_blocks
from tdcs_gui.project.history import Outcome
from tdcs_gui.reports.blocks import Block, Report, Table, Text

NEEDS_A_PROJECT = (
    "This run used crops or labels edited by hand, which only a project holds, and none was saved. "
    "Save the project and export again to get a command."
)

SYNTHETIC = "These faces are synthetic, so the figures say nothing about real ones."


def _preset_of(outcome: Outcome) -> str:
    return outcome.preset if isinstance(outcome, Reproduction) else ""


def command_of(outcome: Outcome) -> str:
    return outcome.spec.as_command(_preset_of(outcome))


def script_of(outcome: Outcome) -> str:
    return outcome.spec.as_python(_preset_of(outcome))


def notes_of(outcome: Outcome) -> list[str]:
    """Everything that a reader should know before trusting the numbers."""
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


def build_report(outcome: Outcome) -> Report:
    blocks: list[Block] = [
        Text(f"{outcome.dataset}."),
        *([Text(" ".join(outcome.dataset.reading))] if outcome.dataset.reading else []),
        *(Text(n, "warning") for n in notes_of(outcome)),
    ]
    if isinstance(outcome, RunResult):
        title, body = "Comparison of methods", comparison_blocks(outcome)
    elif isinstance(outcome, SweepResult):
        title, body = "Sweep", sweep_blocks(outcome)
    else:
        title, body = outcome.title, outcome.blocks
    return Report(title, [*blocks, *body, *_provenance(outcome)])


def _provenance(outcome: Outcome) -> list[Block]:
    spec = outcome.spec
    stated = {"dataset": spec.dataset, "metric": spec.metric, **spec.stated(_preset_of(outcome))}
    settings = {
        name: "; ".join(value) if name in REPEATED_FLAGS else format_value(value)
        for name, value in stated.items()
    }
    if isinstance(outcome, RunResult):
        settings |= {r.label: describe(r.used_params) for r in outcome.results}
    return [
        Table("Settings", ["Setting", "Value"], [list(pair) for pair in settings.items()]),
        Table(
            "Versions", ["Software", "Version"], [list(pair) for pair in outcome.versions.items()]
        ),
        Text("To repeat this run", "heading"),
        Text(NEEDS_A_PROJECT, "warning")
        if spec.lacks_its_project
        else Text(command_of(outcome), "code"),
    ]
