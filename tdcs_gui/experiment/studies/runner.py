"""Run the same methods on each database in turn, so that no failure costs another's results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, TypeVar

from tdcs_gui.core.errors import Cancelled, InputError, NeedsSetting
from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.data.collection import Collection
from tdcs_gui.data.faces.degradations import DEGRADATIONS
from tdcs_gui.experiment.design import Design
from tdcs_gui.experiment.loading import ExperimentData, load_data
from tdcs_gui.experiment.method_result import Variant
from tdcs_gui.experiment.method_spec import MethodSpec
from tdcs_gui.experiment.provenance import software_versions
from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.runner import compare_methods
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.experiment.studies.command import own_options
from tdcs_gui.experiment.studies.identity import data_digest, digest_of, software_digest
from tdcs_gui.experiment.studies.result import DatabaseResult, Gap, StudyResult
from tdcs_gui.experiment.studies.settings import looks_in, names_of, with_methods
from tdcs_gui.experiment.sweep import sweep_settings
from tdcs_gui.experiment.sweep_result import SweepResult
from tdcs_gui.experiment.tasks import Jobs, TaskGroup

T = TypeVar("T")
Part = TypeVar("Part", RunResult, SweepResult)

#: Receives the study so far, each time that a database is done.
StudyListener = Callable[[StudyResult], object]

_GRAY = Gap(reason="The images are gray.", needs="colour")
_FEATURES = Gap(reason="It holds features, and no images.", needs="images")
_SEARCH = Gap(reason="A curve takes one value of each option, not a list.", needs="one setting")


class Keeper(Protocol):
    """Holds the finished parts of studies, for one that starts again."""

    def get(self, key: bytes, kind: type[Part]) -> Part | None: ...
    def put(self, key: bytes, part: RunResult | SweepResult) -> None: ...


def attempted(work: Callable[[], T]) -> T | Exception:
    """The result, or whatever went wrong: a plug-in or a library may raise anything."""
    try:
        return work()
    except Cancelled:
        raise
    except Exception as error:
        # Its frames would keep the images in memory.
        return error.with_traceback(None)


def study_databases(
    specs: Sequence[Experiment],
    collections: Sequence[Collection | Exception],
    keeper: Keeper,
    *,
    callback: Callback = no_callback,
    on_database: StudyListener | None = None,
    jobs: Jobs = None,
) -> StudyResult:
    """`specs` come from `checked`. A collection that could not be opened is given as its error."""
    # A scheduler that does not answer would otherwise be waited for with every method.
    TaskGroup("Starting", 0, no_callback, jobs).run([])
    software, study = software_digest(), StudyResult(databases=[], versions=software_versions())
    for name, spec, collection in zip(names_of(specs), specs, collections, strict=True):
        heading = f"{name} ({len(study.databases) + 1} of {len(specs)})"

        def follow(done: int, total: int, text: str, heading: str = heading) -> None:
            callback(done, total, f"{heading}: {text}")

        database = _Database(name, spec, software, keeper, follow, jobs).result(collection)
        study = replace(study, databases=[*study.databases, database])
        if on_database:
            on_database(study)
    if not any(database.comparison for database in study.databases):
        raise InputError(" ".join(["Nothing could be run.", *study.notes]))
    return study


@dataclass
class _Database:
    name: str
    spec: Experiment
    software: bytes
    keeper: Keeper
    callback: Callback
    jobs: Jobs
    gaps: list[Gap] = field(default_factory=list)
    resumed: bool = False
    #: The parts that this start of the study made, whose reuse is no resumption.
    _made: set[bytes] = field(default_factory=set)

    def result(self, collection: Collection | Exception) -> DatabaseResult:
        found = (
            collection
            if isinstance(collection, Exception)
            else attempted(lambda: self._run(collection))
        )
        if isinstance(found, Exception):
            self.gaps.append(Gap(reason=self._reason(found)))
        comparison, sweeps = found if isinstance(found, tuple) else (None, [])
        return DatabaseResult(
            name=self.name,
            spec=self.spec,
            comparison=comparison,
            sweeps=sweeps,
            gaps=self.gaps,
            resumed=self.resumed,
        )

    def _run(self, collection: Collection) -> tuple[RunResult, list[SweepResult]] | None:
        spec = self.spec
        if collection.source.features:
            spec = self._without(spec, _needs_images, _FEATURES)
        loaded = self._isolating(spec, lambda spec: load_data(spec, collection, self.callback))
        if loaded is None:
            return None
        spec, data = loaded
        digest = data_digest(spec, data, data.plan(Design.of(spec).sampling))
        if not data.first.is_color:
            spec = self._without(spec, lambda method: method.needs_color, _GRAY)
        if (comparison := self._compare(spec, data, digest)) is None:
            return None
        spec = with_methods(spec, comparison.spec.methods)
        return comparison, [s for over in spec.over if (s := self._sweep(spec, over, data, digest))]

    def _compare(self, spec: Experiment, data: ExperimentData, digest: bytes) -> RunResult | None:
        def compare(spec: Experiment) -> RunResult:
            return compare_methods(spec, data, callback=self.callback, jobs=self.jobs)

        return self._part(replace(spec, over=(), measure="rank1"), digest, RunResult, compare)

    def _sweep(
        self, spec: Experiment, over: str, data: ExperimentData, digest: bytes
    ) -> SweepResult | None:
        def sweep(spec: Experiment) -> SweepResult:
            return sweep_settings(spec, data, callback=self.callback, jobs=self.jobs)

        degradation = DEGRADATIONS.get(over.partition("=")[0].strip())
        if degradation and (
            data.first.is_features or (degradation.needs_color and not data.first.is_color)
        ):
            self.gaps.append(replace(_FEATURES if data.first.is_features else _GRAY, over=over))
            return None
        spec = replace(spec, over=(over,), select="validation", baseline="", by="")
        spec = self._without(spec, lambda method: method.is_search, replace(_SEARCH, over=over))
        return self._part(spec, digest, SweepResult, sweep, over)

    def _part(
        self,
        spec: Experiment,
        digest: bytes,
        kind: type[Part],
        compute: Callable[[Experiment], Part],
        over: str = "",
    ) -> Part | None:
        def kept_or_computed(spec: Experiment) -> Part:
            key = digest_of(self.software, digest, spec)
            if (part := self.keeper.get(key, kind)) is None:
                self.keeper.put(key, part := compute(spec))
                self._made.add(key)
            self.resumed |= key not in self._made
            return self._as_in_the_study(part)

        found = self._isolating(spec, kept_or_computed, over)
        return found[1] if found else None

    def _as_in_the_study(self, part: Part) -> Part:
        """With the database's name, and the look that each method has on all the databases."""
        looks = {method: iter(own) for method, own in looks_in(self.spec).items()}

        def drawn(variant: Variant) -> Variant:
            return replace(variant, **next(looks[variant.method])._asdict())

        changes: dict[str, Any] = (
            {"variants": list(map(drawn, part.variants))}
            if isinstance(part, SweepResult)
            else {"results": [replace(r, variant=drawn(r.variant)) for r in part.results]}
        )
        return replace(part, dataset=replace(part.dataset, name=self.name), **changes)

    def _isolating(
        self, spec: Experiment, work: Callable[[Experiment], T], over: str = ""
    ) -> tuple[Experiment, T] | None:
        """Do `work` with all the methods or, if that fails, with those for which it works alone.

        They run together in the end, so that they give just what a run of them would.
        """
        if not spec.methods:
            return None
        if not isinstance(result := attempted(lambda: work(spec)), Exception):
            return spec, result

        def fault(method: str) -> str:
            alone = attempted(lambda: work(with_methods(spec, [method])))
            return self._reason(alone) if isinstance(alone, Exception) else ""

        faults = {method: fault(method) for method in spec.methods if len(spec.methods) > 1}
        if len(set(faults.values())) <= 1:
            self.gaps += self._gaps_of_all(spec, self._reason(result), over)
            return None
        self.gaps += [Gap(reason=why, method=m, over=over) for m, why in faults.items() if why]
        sound = [method for method, why in faults.items() if not why]
        return self._isolating(with_methods(spec, sound), work, over)

    def _gaps_of_all(self, spec: Experiment, reason: str, over: str) -> list[Gap]:
        methods = [""] if spec.methods == self.spec.methods else spec.methods
        return [Gap(reason=reason, method=method, over=over) for method in methods]

    def _without(
        self, spec: Experiment, unfit: Callable[[MethodSpec], bool], gap: Gap
    ) -> Experiment:
        left_out = [method for method in spec.methods if unfit(MethodSpec.parse(method))]
        self.gaps += [replace(gap, method=method) for method in left_out]
        return with_methods(spec, [method for method in spec.methods if method not in left_out])

    def _reason(self, error: Exception) -> str:
        if isinstance(error, NeedsSetting):
            return error.worded([own_options(self.name, choice) for choice in error.choices])
        if isinstance(error, InputError | OSError):
            return str(error)
        return f"{type(error).__name__}: {error}".removesuffix(": ")


def _needs_images(method: MethodSpec) -> bool:
    parts = (own.subspace or own for own in method.members or [method])
    on_a_grid = any(getattr(part.estimator, "needs_grid", False) for part in parts)
    return on_a_grid or method.needs_color or method.needs_network
