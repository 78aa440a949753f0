"""A finished run, together with the samples and crops that it was made from."""

from dataclasses import dataclass, replace
from pathlib import Path

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.progress import Watch, unwatched
from tdcs_gui.data.collection import Collection
from tdcs_gui.experiment.loading import ExperimentData, load_data
from tdcs_gui.experiment.presets.reproduction import Reproduction
from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.spec import Kind
from tdcs_gui.experiment.sweep_result import SweepResult

Outcome = RunResult | SweepResult | Reproduction


@dataclass(frozen=True, eq=False)
class Run:
    number: int
    #: Local time in ISO 8601.
    finished: str
    collection: Collection
    outcome: Outcome

    @property
    def title(self) -> str:
        outcome = self.outcome
        if isinstance(outcome, RunResult):
            what = ", ".join(dict.fromkeys(r.model.title for r in outcome.results))
        elif isinstance(outcome, SweepResult):
            what = "sweep over " + " and ".join(axis.name for axis in outcome.axes)
        else:
            what = outcome.title
        return f"Run {self.number}: {what}"

    @property
    def kind(self) -> Kind:
        if isinstance(self.outcome, RunResult):
            return "comparison"
        return "sweep" if isinstance(self.outcome, SweepResult) else "reproduction"

    def repeatable(self, project: Path | None) -> Outcome:
        """The outcome with a spec that names its edited crops, in `project` if they are saved."""
        if not self.collection.revision:
            return self.outcome
        spec = replace(self.outcome.spec, revision=self.collection.revision)
        if project is not None:
            spec = spec.on_project(project)
        return replace(self.outcome, spec=spec)

    def same_images(self, collection: Collection) -> bool:
        """Whether `collection` still has the samples and crops that this run saw."""
        own = self.collection
        return own.samples == collection.samples and all(
            own.crop_sets.get(name) == collection.crop_sets.get(name)
            for name in self.outcome.spec.crops
        )


def data_of(run: RunResult, collection: Collection, watch: Watch = unwatched) -> ExperimentData:
    """Load the images of an earlier run again, refusing if the files have since changed."""
    data = load_data(run.spec, collection, watch)
    if data.summary.content != run.dataset.content:
        raise InputError("The image files have changed since this run. Train again.")
    return data
