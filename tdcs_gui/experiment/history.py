"""A finished run, together with the samples and crops that it was made from."""

from dataclasses import dataclass, replace
from pathlib import Path

from tdcs_gui.core.errors import InputError
from tdcs_gui.data.collection import Collection
from tdcs_gui.experiment.presets.reproduction import Reproduction
from tdcs_gui.experiment.results import RunResult, SweepResult
from tdcs_gui.experiment.spec import Experiment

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

    def repeatable(self, project: Path | None) -> Outcome:
        """The outcome with a spec that finds these very crops from outside the window."""
        if not self.collection.revision:
            return self.outcome
        if project is None:
            raise InputError("This run used edited crops or labels. Save the project first.")
        spec = replace(
            self.outcome.spec,
            dataset=str(project),
            revision=self.collection.revision,
            test="",
            person_rule="auto",
            image_shape=None,
        )
        return replace(self.outcome, spec=spec)

    def same_images(self, collection: Collection, spec: Experiment) -> bool:
        """Whether `collection` under `spec` gives the images that this run saw."""
        own, own_spec = self.collection, self.outcome.spec
        return (
            own.source.locations == collection.source.locations
            and own.samples == collection.samples
            and (own_spec.size, own_spec.preprocess) == (spec.size, spec.preprocess)
            and all(own.crop_sets.get(n) == collection.crop_sets.get(n) for n in own_spec.crops)
        )
