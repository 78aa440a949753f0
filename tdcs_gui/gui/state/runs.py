"""The training engine, and the history of runs."""
# ruff: noqa: PLC0415 - the slow imports wait until the window is up

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING, Any, Literal

from PySide6.QtCore import QObject, Signal

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.progress import Step
from tdcs_gui.data.collection import Collection
from tdcs_gui.experiment.networks import needs_network
from tdcs_gui.experiment.spec import Experiment, Kind, Measure, Question
from tdcs_gui.gui.jobs import Job, Jobs
from tdcs_gui.gui.state.preferences import beside_network, network_problem
from tdcs_gui.gui.state.session import Session
from tdcs_gui.project.database import Database

if TYPE_CHECKING:
    from tdcs_gui.experiment.loading import ExperimentData
    from tdcs_gui.experiment.method_result import Variant
    from tdcs_gui.experiment.studies.result import StudyResult
    from tdcs_gui.experiment.sweep_result import SweepResult
    from tdcs_gui.project.history import Outcome, Run

_LANE = "train"

Compute = Callable[[Job, Collection, Experiment], "Outcome"]


@dataclass
class Live:
    """A run under way, or one that ended without a result."""

    kind: Kind
    state: Literal["running", "cancelled", "failed"] = "running"
    steps: dict["Variant", list[Step]] = field(default_factory=dict)
    sweep: "SweepResult | None" = None
    #: The databases that a study has finished.
    study: "StudyResult | None" = None
    started: float = field(default_factory=monotonic)
    is_ranking: bool = False


@dataclass(frozen=True)
class SweepPlan:
    """Whether the next run is a sweep, and over what."""

    is_on: bool = False
    over: tuple[str, ...] = ("dims=2..20..2",)
    measure: Measure = "rank1"


@dataclass(frozen=True)
class StudyPlan:
    """Whether the next run is on all the databases, and which curves it adds on each."""

    is_on: bool = False
    over: tuple[str, ...] = ()
    measure: Measure = "rank1"


class Runs(QObject):
    #: The forms must hand over whatever is still being typed.
    about_to_start = Signal()
    started = Signal()
    #: `live` gained a step, or its sweep appeared.
    advanced = Signal()
    #: The history, the selection or `live` changed.
    changed = Signal()
    #: `sweep_plan` or `study_plan` changed.
    planned = Signal()

    def __init__(self, jobs: Jobs, session: Session) -> None:
        super().__init__(jobs)
        self._jobs, self._session = jobs, session
        self.history: list[Run] = []
        self.selected: Run | None = None
        self.live: Live | None = None
        self.sweep_plan, self.study_plan = SweepPlan(), StudyPlan()
        self._overlaid: list[Run] = []
        #: Why the method forms cannot be run as they stand.
        self.form_problem = ""
        self._shown: dict[Kind, Run] = {}
        #: The highest number of a run that the project keeps but cannot show.
        self._last_unopened = 0
        jobs.changed.connect(self._notice_end)
        session.databases_changed.connect(self._follow_databases)

    @property
    def busy(self) -> bool:
        return self._jobs.active(_LANE)

    @property
    def own(self) -> list["Run"]:
        """The runs of the project that is open."""
        lineages = {database.collection.lineage for database in self._session.databases}
        return [run for run in self.history if {c.lineage for c in run.collections} <= lineages]

    @property
    def _at_hand(self) -> list["Run"]:
        """The project's studies, and its other runs on the database on show."""
        lineage = self._session.collection.lineage
        return [r for r in self.own if r.kind == "study" or r.collection.lineage is lineage]

    def shown(self, kind: Kind) -> "Run | None":
        return self._shown.get(kind)

    @property
    def overlaid(self) -> list["Run"]:
        """The comparisons whose curves are on show."""
        shown = self.shown("comparison")
        return self._overlaid or ([shown] if shown else [])

    @property
    def ranking(self) -> "Run | None":
        """The open dataset's latest ranking of colour spaces."""
        return next((run for run in reversed(self._at_hand) if run.is_ranking), None)

    def select(self, run: "Run") -> None:
        self._show(run, [])

    def overlay(self, runs: Sequence["Run"]) -> None:
        """Show these comparisons together. Other views follow the last of them."""
        self._show(runs[-1], runs)

    def _show(self, run: "Run", overlaid: Sequence["Run"]) -> None:
        self.selected = self._shown[run.kind] = run
        self._overlaid = list(overlaid)
        if self.live and self.live.state != "running":
            self.live = None
        self.changed.emit()

    def set_baseline(self, run: "Run", index: int) -> "Run":
        """Test a comparison's methods against another of them. Nothing is trained again."""
        from tdcs_gui.experiment.results import RunResult

        assert isinstance(run.outcome, RunResult)
        return self._swap(run, replace(run, outcome=run.outcome.against(index)))

    def rename(self, run: "Run", name: str) -> None:
        """With no name, it goes by its number and methods again."""
        if (name := " ".join(name.split())) != run.short_title:
            self._swap(run, replace(run, name=name))

    def _swap(self, old: "Run", new: "Run") -> "Run":
        def swapped(run: "Run") -> "Run":
            return new if run is old else run

        self.history, self._overlaid = (
            [*map(swapped, own)] for own in (self.history, self._overlaid)
        )
        self._shown = {kind: swapped(run) for kind, run in self._shown.items()}
        self.selected = self.selected and swapped(self.selected)
        self.changed.emit()
        return new

    def delete(self, run: "Run") -> None:
        self.history.remove(run)
        self._show_latest()

    def restart(self, runs: Sequence["Run"], last_unopened: int = 0) -> None:
        """Show a newly opened dataset's runs. Those of earlier datasets stay in the history."""
        self._last_unopened = last_unopened
        self.history += runs
        self.live = None
        self._show_latest()
        study = self.shown("study")
        like = study.outcome.spec if study else None
        self.plan_study(like, is_on=bool(study) and study is self.selected)
        if sweep := self.shown("sweep"):
            self.plan_sweep(sweep.outcome.spec, is_on=sweep is self.selected)

    def move(self, moved: Callable[[Collection], Collection]) -> None:
        """Give the runs the collections that stand for theirs, now that their images are found."""
        for run in self.history:
            if (collections := [*map(moved, run.collections)]) != run.collections:
                self._swap(run, run.on_collections(collections))

    def open_part(self, study: "Run", index: int) -> None:
        """Show a study's comparison on one database as a run of its own."""
        from tdcs_gui.experiment.studies.result import StudyResult

        assert isinstance(study.outcome, StudyResult)
        if comparison := study.outcome.databases[index].comparison:
            known = next((run for run in self.history if run.outcome is comparison), None)
            self.select(known or self._record([study.collections[index]], comparison))

    def _follow_databases(self) -> None:
        if self.live and self.live.state != "running":
            self.live = None
        self._show_latest()

    def _show_latest(self) -> None:
        runs = [run for run in self._at_hand if not run.is_ranking]
        self._shown, self._overlaid = {run.kind: run for run in runs}, []
        self.selected = runs[-1] if runs else None
        self.changed.emit()

    def set_sweep_plan(self, plan: SweepPlan) -> None:
        if plan != self.sweep_plan:
            self.sweep_plan = plan
            self.planned.emit()

    def plan_sweep(self, like: Experiment | None, *, is_on: bool = True) -> None:
        plan = SweepPlan(over=tuple(like.over), measure=like.measure) if like else self.sweep_plan
        self.set_sweep_plan(replace(plan, is_on=is_on))
        if is_on:
            self.plan_study(None, is_on=False)

    def set_study_plan(self, plan: StudyPlan) -> None:
        if plan != self.study_plan:
            self.study_plan = plan
            self.planned.emit()

    def plan_study(self, like: Experiment | None, *, is_on: bool = True) -> None:
        plan = StudyPlan(over=tuple(like.over), measure=like.measure) if like else self.study_plan
        self.set_study_plan(replace(plan, is_on=is_on))

    def start(self) -> None:
        """Run what the Experiment page says."""
        self.about_to_start.emit()
        if self.study_plan.is_on:
            self.study()
        elif self.sweep_plan.is_on:
            self.sweep(self.sweep_plan.over, self.sweep_plan.measure)
        else:
            self.train()

    def train(self, ranked: Sequence[str] = ()) -> None:
        """Compare the experiment's methods. A ranking of others leaves the run on show as it is."""

        def compute(job: Job, collection: Collection, spec: Experiment) -> "Outcome":
            from tdcs_gui.api.experiments import run_experiment

            def on_step(variant: "Variant", step: Step) -> None:
                job.post(self._add_step, variant, step)

            spec, data = self._with_data(job, collection, spec)
            return run_experiment(spec, callback=job.callback, on_step=on_step, data=data)

        if ranked:
            self._start("comparison", compute, methods=ranked, baseline="")
        elif self._forms_are_sound():
            self._start("comparison", compute)

    def sweep(self, over: Sequence[str], measure: Measure) -> None:
        def compute(job: Job, collection: Collection, spec: Experiment) -> "Outcome":
            from tdcs_gui.api.experiments import run_sweep

            spec, data = self._with_data(job, collection, spec)
            return run_sweep(
                spec,
                callback=job.callback,
                on_start=lambda r: job.post(self._show_sweep, r),
                data=data,
            )

        if self._forms_are_sound():
            self._start(
                "sweep",
                compute,
                over=over,
                measure=measure,
                select="validation",
                baseline="",
                by="",
            )

    def study(self) -> None:
        """Run the methods on every database of the project, with the plan's curves."""
        if self._forms_are_sound():
            self._session.once_framed(self._study_now)

    def _study_now(self) -> None:
        from tdcs_gui.experiment.variants import default_methods

        session, plan = self._session, self.study_plan
        databases = session.databases
        color = session.overview is None or session.overview.summary.color
        methods = session.settings.methods or default_methods(
            color=color, features=bool(session.collection.source.features)
        )
        shared = partial(replace, methods=methods, over=plan.over, measure=plan.measure)
        specs = [shared(session.experiment_on(own), database=own.name) for own in databases]

        def work(job: Job) -> "StudyResult":
            from tdcs_gui.api.studies import run_study

            return run_study(
                specs,
                callback=job.callback,
                on_database=partial(job.post, self._show_study),
                collections=[_images_of(own) for own in databases],
            )

        self._launch("study", work, [own.collection for own in databases])

    def reproduce(self, preset: str) -> None:
        def compute(job: Job, collection: Collection, spec: Experiment) -> "Outcome":
            from tdcs_gui.api.experiments import reproduce
            from tdcs_gui.experiment.presets.catalogue import PRESETS

            spec = replace(spec, repeats=PRESETS[preset].repeats)
            return reproduce(preset, spec, callback=job.callback, collection=collection)

        self._start("reproduction", compute)

    def ask(self, question: Question, method: str = "") -> None:
        """Answer it with this method beside any network, or else with the experiment's methods."""

        settings = beside_network(self._session.settings, method) if method else {}

        def compute(job: Job, collection: Collection, spec: Experiment) -> "Outcome":
            from tdcs_gui.api.experiments import ask

            spec = replace(spec, **settings)
            return ask(question, spec, callback=job.callback, collection=collection)

        if method or self._forms_are_sound():
            self._start("inquiry", compute)

    def cancel(self) -> None:
        self._jobs.cancel(_LANE)

    def _with_data(
        self, job: Job, collection: Collection, spec: Experiment
    ) -> tuple[Experiment, "ExperimentData"]:
        """Files are read again, since they may have changed. Arrays in memory cannot have."""
        from tdcs_gui.experiment.loading import load_data
        from tdcs_gui.experiment.variants import suited

        overview = self._session.overview
        is_held = overview and overview.holds(collection, spec) and not needs_network(spec)
        if overview and is_held and not collection.source.encoded:
            data = overview.data
        else:
            data = load_data(spec, collection, job.callback)
        return suited(spec, color=data.first.is_color), data

    def _forms_are_sound(self) -> bool:
        if problem := self.form_problem or network_problem(self._session.experiment):
            self._jobs.refused.emit(problem)
        return not problem

    def _start(self, kind: Kind, compute: Compute, **settings: Any) -> None:
        self._session.once_framed(partial(self._start_now, kind, compute, settings))

    def _start_now(self, kind: Kind, compute: Compute, settings: dict[str, Any]) -> None:
        collection, spec = self._session.collection, replace(self._session.experiment, **settings)
        name = self._session.name

        def work(job: Job) -> "Outcome":
            outcome = compute(job, collection, spec)
            return replace(outcome, dataset=replace(outcome.dataset, name=name))

        self._launch(kind, work, [collection], is_ranking="methods" in settings)

    def _record(self, collections: Sequence[Collection], outcome: "Outcome | StudyResult") -> "Run":
        from tdcs_gui.project.history import Run

        number = max([self._last_unopened, *(run.number for run in self.history)]) + 1
        finished = datetime.now().isoformat(timespec="seconds")
        self.history.append(Run(number, finished, collections[0], outcome, others=collections[1:]))
        return self.history[-1]

    def _launch(
        self,
        kind: Kind,
        work: Callable[[Job], "Outcome | StudyResult"],
        collections: Sequence[Collection],
        *,
        is_ranking: bool = False,
    ) -> None:
        def finish(outcome: "Outcome | StudyResult") -> None:
            run, self.live = self._record(collections, outcome), None
            if is_ranking:
                self.changed.emit()
            else:
                self.select(run)

        def refuse(error: InputError) -> None:
            self._end("failed")
            self._jobs.refused.emit(str(error))

        self.live = None
        self._jobs.replace(_LANE, work, finish, refuse, "Training")
        self.live = Live(kind, is_ranking=is_ranking)
        self.started.emit()
        self.changed.emit()

    def _add_step(self, variant: "Variant", step: Step) -> None:
        assert self.live is not None
        self.live.steps.setdefault(variant, []).append(step)
        self.advanced.emit()

    def _show_sweep(self, sweep: "SweepResult") -> None:
        assert self.live is not None
        self.live.sweep = sweep
        self.advanced.emit()

    def _show_study(self, study: "StudyResult") -> None:
        assert self.live is not None
        self.live.study = study
        self.advanced.emit()

    def _notice_end(self) -> None:
        if not self.busy:
            self._end("cancelled")

    def _end(self, state: Literal["cancelled", "failed"]) -> None:
        if self.live and self.live.state == "running":
            self.live.state = state
            self.changed.emit()


def _images_of(database: Database) -> Collection | InputError:
    missing = database.missing
    return (
        InputError(f"{missing.cause} Find them on the Data page.")
        if missing
        else database.collection
    )
