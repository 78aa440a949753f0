"""A finished run, together with the samples and crops that it was made from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.data.collection import Collection
from tdcs_gui.data.protocols.registry import split_in_words
from tdcs_gui.experiment.loading import ExperimentData, load_data
from tdcs_gui.experiment.networks import (
    NetworkChoice,
    detector_setting,
    needs_network,
    open_network,
)
from tdcs_gui.experiment.presets.reproduction import Reproduction
from tdcs_gui.experiment.questions.inquiry import Inquiry
from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.robustness import with_degraded_probes
from tdcs_gui.experiment.spec import CASCADES, Experiment, Kind
from tdcs_gui.experiment.studies.result import StudyResult
from tdcs_gui.experiment.sweep_result import SweepResult
from tdcs_gui.experiment.views.color_ranking import is_ranking
from tdcs_gui.experiment.views.finding import headline, sweep_peak
from tdcs_gui.experiment.views.study import study_headline

#: What a run on one database gives.
Outcome = RunResult | SweepResult | Reproduction | Inquiry


@dataclass(frozen=True, eq=False)
class Run:
    number: int
    #: Local time in ISO 8601.
    finished: str
    collection: Collection
    outcome: Outcome | StudyResult
    #: The user's own name for it.
    name: str = ""
    #: Those of a study's further databases.
    others: Sequence[Collection] = ()

    @property
    def collections(self) -> list[Collection]:
        return [self.collection, *self.others]

    @property
    def database(self) -> str:
        """The name of its one database; empty for a study."""
        return "" if isinstance(self.outcome, StudyResult) else self.outcome.dataset.name

    @property
    def short_title(self) -> str:
        return self.name or f"Run {self.number}"

    @cached_property
    def description(self) -> tuple[str, str, str]:
        """Its headline, its database and its protocol."""
        outcome, spec = self.outcome, self.outcome.spec
        if isinstance(outcome, StudyResult):
            names = ", ".join(database.name for database in outcome.databases)
            return study_headline(outcome), names, ", ".join(row.label for row in outcome.rows)
        protocol = split_in_words(spec.split)
        database = outcome.dataset.name + f" · {spec.repeats} repeats" * (spec.repeats > 1)
        if isinstance(outcome, RunResult):
            lead = headline(outcome)
        elif isinstance(outcome, SweepResult):
            lead = " · ".join((sweep_peak(outcome) or ["No score"])[:2])
        elif isinstance(outcome, Inquiry):
            lead = outcome.verdict
        else:
            held = sum(bool(claim.holds) for claim in outcome.claims)
            lead, protocol = f"{held} of {len(outcome.claims)} claims hold", "the paper's protocol"
        return lead, database, protocol[0].upper() + protocol[1:]

    @cached_property
    def is_ranking(self) -> bool:
        """Whether it tries one method in every colour space."""
        return self.kind == "comparison" and is_ranking(self.outcome.spec.methods)

    @cached_property
    def title(self) -> str:
        outcome = self.outcome
        if self.name:
            return self.name
        if isinstance(outcome, RunResult):
            what = ", ".join(dict.fromkeys(r.method.title for r in outcome.results))
            what += " in every colour space" * self.is_ranking
        elif isinstance(outcome, SweepResult):
            what = "sweep over " + " and ".join(axis.noun for axis in outcome.axes)
        elif isinstance(outcome, StudyResult):
            what = f"study of {outcome.extent}"
        else:
            what = outcome.title
        return f"Run {self.number}: {what}"

    @property
    def kind(self) -> Kind:
        if isinstance(self.outcome, RunResult):
            return "comparison"
        if isinstance(self.outcome, StudyResult):
            return "study"
        if isinstance(self.outcome, Inquiry):
            return "inquiry"
        return "sweep" if isinstance(self.outcome, SweepResult) else "reproduction"

    def repeatable(self, project: Path | None) -> Outcome | StudyResult:
        """The outcome with specs that make its images again, from options or from `project`.

        Where neither can, a spec names a revision but no project.
        """
        return self._respecified(partial(_repeatable, project))

    def on_collections(self, collections: Sequence[Collection]) -> "Run":
        """The same run, with its images where these collections now have them."""
        moved = replace(self, collection=collections[0], others=collections[1:])
        outcome = moved._respecified(lambda own, spec: spec.on_images(own.source.locations))
        return replace(moved, outcome=outcome)

    def _respecified(
        self, change: Callable[[Collection, Experiment], Experiment]
    ) -> Outcome | StudyResult:
        if not isinstance(outcome := self.outcome, StudyResult):
            return replace(outcome, spec=change(self.collection, outcome.spec))
        pairs = zip(outcome.databases, self.collections, strict=True)
        return replace(outcome, databases=[d.respecified(partial(change, c)) for d, c in pairs])


def same_images(then: Collection, now: Collection, crops: Sequence[str]) -> bool:
    """Whether the two have the same samples, and the same crops in these sets."""
    return then.samples == now.samples and all(
        then.crop_sets.get(name) == now.crop_sets.get(name) for name in crops
    )


def _repeatable(project: Path | None, collection: Collection, spec: Experiment) -> Experiment:
    spec = spec.with_answers(collection.origin.answers)
    if collection.revision:
        edited = replace(spec, revision=collection.revision)
        spec = edited.on_project(project) if project else _from_options(spec, collection) or edited
    if collection.source.encoded or {"detect", "align"} & set(spec.crops):
        spec = replace(spec, detector_model=detector_setting(spec.detector_model))
    return spec


def _from_options(spec: Experiment, collection: Collection) -> Experiment | None:
    """The spec with the options that give these crops; None if anything was edited by hand."""
    origin, words = collection.origin, []
    shared: dict[str, Any] = {}
    if needs_network(spec):
        shared["detector_model"] = NetworkChoice.of(spec).detector
    if collection.samples != origin.samples:
        return None
    for name in spec.crops:
        crop_set = collection.crop_sets.get(name)
        as_read = crop_set is None or crop_set == origin.crop_sets.get(name)
        options = {"crop": name} if crop_set is None or as_read else dict(crop_set.options)
        if "crop" not in options:
            return None
        words.append(options.pop("crop"))
        # Two sets can only be made by one command if they agree on the detector and the boxes.
        if any(shared.setdefault(option, value) != value for option, value in options.items()):
            return None
    return replace(spec, crops=words, **shared)


def _has_its_network(run: RunResult) -> bool:
    if not needs_network(run.spec):
        return False
    try:
        fingerprint = open_network(run.spec).fingerprint
    except InputError:
        return False
    return any(fingerprint in note for note in run.notes)


def data_of(
    run: RunResult, collection: Collection, callback: Callback = no_callback
) -> ExperimentData:
    """Load the images of an earlier run again, refusing if the files have since changed.

    If its network is missing or has changed, there are no embeddings, which only some methods need.
    """
    # A run names the YuNet that it used, so one that was downloaded since must not step in.
    spec = replace(run.spec, detector_model=run.spec.detector_model or CASCADES)
    data = load_data(spec, collection, callback, embed=_has_its_network(run))
    if data.summary.content != run.dataset.content:
        raise InputError(
            "The images, or how they are read, have changed since this run. Train again."
        )
    return with_degraded_probes(data, spec, run.first_split.probes, callback)
