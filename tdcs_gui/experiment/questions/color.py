"""Does colour help here? One method on gray, RGB and T1–T3, as test faces shrink and are tinted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from msgspec import structs

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.methods.options import SPACE
from tdcs_gui.core.methods.registry import all_methods
from tdcs_gui.core.metrics.significance import holm
from tdcs_gui.core.progress import Callback
from tdcs_gui.core.wording import listed
from tdcs_gui.data.collection import Collection
from tdcs_gui.data.faces.degradations import Cast, Degradation, Resolution, condition_of
from tdcs_gui.experiment.loading import ExperimentData, load_data
from tdcs_gui.experiment.method_spec import MethodSpec
from tdcs_gui.experiment.networks import network_file
from tdcs_gui.experiment.questions.inquiry import Inquiry
from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.robustness import AFTER_ALIGNING, level_strip
from tdcs_gui.experiment.runner import compare_under
from tdcs_gui.experiment.spec import MEASURE_NAMES, Experiment, Measure
from tdcs_gui.experiment.sweep_result import SweepAxis, SweepResult
from tdcs_gui.experiment.tasks import Jobs
from tdcs_gui.experiment.views.finding import LEVEL
from tdcs_gui.experiment.views.sweep import sweep_figures
from tdcs_gui.reports.axis import Axis
from tdcs_gui.reports.blocks import Block, Number, Table, percent

USUAL_METHOD = "tdcs-local"
#: The spaces in the order of the results, which the network follows.
_SPACES = {"gray": "gray", "rgb": "RGB", "tdcs": "T1–T3"}
_GRAY, _COLORS, _NETWORK = 0, (1, 2), 3
#: Each begins with the mildest level.
_CASTS = [Cast(level) for level in (0, 0.1, 0.2, 0.3, 0.4)]
_WIDTHS = [Resolution(level) for level in (32, 24, 16, 12, 8)]


def askable_methods() -> list[str]:
    """Those that can see any colour space."""
    return [
        n for n, kind in all_methods().items() if SPACE in kind.options and not kind.needs_color
    ]


@dataclass(frozen=True)
class _Level:
    degradation: Degradation
    run: RunResult
    #: By the index of a colour result, its lead over gray, where that is significant.
    gains: dict[int, float]

    @property
    def verdict(self) -> str:
        words = [
            f"{self.space(at)} {'helps' if gain > 0 else 'hurts'}"
            for at, gain in self.gains.items()
        ]
        return ", ".join(words) or "no clear effect"

    @staticmethod
    def space(index: int) -> str:
        return list(_SPACES.values())[index]


def does_color_help(
    spec: Experiment, collection: Collection, callback: Callback, jobs: Jobs
) -> Inquiry:
    method = _method_of(spec)
    spec = replace(spec, methods=[str(method)], network=network_file(spec))
    in_spaces = (replace(method, options={**method.options, "space": s}, label="") for s in _SPACES)
    compared = replace(spec, methods=[*map(str, in_spaces), *["deep"] * bool(spec.network)])
    data = load_data(compared, collection, callback)
    if not data.first.is_color:
        raise InputError("These images are gray, so there is no colour to try.")
    degradations = [_CASTS[0], *_WIDTHS, *_CASTS[1:]]
    conditions = [condition_of([own]) for own in degradations]
    runs = compare_under(conditions, compared, data, callback=callback, jobs=jobs)
    clean = runs[0]
    measure: Measure = "rank1" if clean.results[0].is_ranked else "eer"
    levels = list(map(_Level, degradations, runs, _significant_gains(runs, measure)))
    verdict, answer = _answer(levels, measure)
    notes = [*clean.notes, AFTER_ALIGNING]
    notes += [f"{result.label}: {note}" for result in clean.results for note in result.notes]
    if spec.network:
        notes.append("The network is used as it is, and was not adapted to such faces.")
    return Inquiry(
        question="colour",
        verdict=verdict,
        answer=answer,
        blocks=[
            *_figures(Resolution, levels, measure, data),
            *_figures(Cast, levels, measure, data),
            _table(levels, measure),
        ],
        spec=replace(clean.spec, methods=spec.methods),
        dataset=clean.dataset,
        notes=notes,
        versions=clean.versions,
    )


def _method_of(spec: Experiment) -> MethodSpec:
    own = [MethodSpec.parse(text) for text in spec.methods if text.strip().lower() != "deep"]
    method, *others = own or [MethodSpec.parse(USUAL_METHOD)]
    if others or method.name not in askable_methods():
        raise InputError(
            "Colour is tried with one method that can also see gray: "
            f"{', '.join(askable_methods())}. In T1–T3, 2dlda is nearest to TDCS."
        )
    return replace(method, options={n: v for n, v in method.options.items() if n != "space"})


def _score(run: RunResult, index: int, measure: Measure) -> float:
    """Higher is better."""
    return float(run.results[index].per_split(measure).mean()) * (-1 if measure == "eer" else 1)


def _significant_gains(runs: Sequence[RunResult], measure: Measure) -> list[dict[int, float]]:
    """All the tests against gray are adjusted together, so that many levels make no finding."""
    tests = list(product(range(len(runs)), _COLORS))
    duels = (
        replace(runs[at], results=[runs[at].results[i] for i in (_GRAY, own)]) for at, own in tests
    )
    raw = [duel.p_values(measure)[1] for duel in duels]
    gains: list[dict[int, float]] = [{} for _ in runs]
    for (at, own), p in zip(tests, holm([1 if p is None else p for p in raw]), strict=True):
        if p < LEVEL:
            gains[at][own] = _score(runs[at], own, measure) - _score(runs[at], _GRAY, measure)
    return gains


def _answer(levels: Sequence[_Level], measure: Measure) -> tuple[str, str]:
    sentences, effects = [], []
    for sign, verb in ((1, "helps"), (-1, "hurts")):
        found = [
            (sign * gain, at, own)
            for own in levels
            for at, gain in own.gains.items()
            if sign * gain > 0
        ]
        if found:
            most, at, _ = max(found, key=lambda entry: entry[0])
            where = _where([own.degradation for *_, own in found])
            sentences.append(
                f"Colour {verb} {where}, by up to {100 * most:.1f} points ({_Level.space(at)})."
            )
            effects.append(verb)
    if not effects:
        sentences.append("Colour makes no significant difference at any level.")
    elif not all(own.gains for own in levels):
        sentences.append("Elsewhere the difference from gray is not significant.")
    if len(levels[0].run.results) > _NETWORK:
        sentences.append(_beside_network(levels, measure))
    verdict = f"Colour {' and '.join(effects)}" if effects else "No clear effect"
    return verdict, " ".join(sentences)


def _beside_network(levels: Sequence[_Level], measure: Measure) -> str:
    learned = _COLORS[-1]
    leads = {
        own.degradation: _score(own.run, learned, measure) - _score(own.run, _NETWORK, measure)
        for own in levels
    }
    parts = [
        f"{word} the network {_where(found)}"
        for word, sign in (("ahead of", 1), ("behind", -1))
        if (found := [own for own, lead in leads.items() if sign * lead > 0])
    ]
    return f"{_Level.space(learned)} is {', and '.join(parts) or 'level with the network'}."


def _where(degradations: Sequence[Degradation]) -> str:
    def levels(kind: type[Degradation]) -> str:
        own = (f"{d.level:g}" for d in degradations if isinstance(d, kind) and not d.is_idle)
        return listed(list(dict.fromkeys(own)))

    if len(set(degradations)) == len(_CASTS) + len(_WIDTHS):
        return "at every level"
    places = ["on unchanged faces"] * any(own.is_idle for own in degradations)
    places += [f"at {widths} pixels" for widths in [levels(Resolution)] if widths]
    places += [f"at a cast of {casts}" for casts in [levels(Cast)] if casts]
    return listed(places)


def _figures(
    kind: type[Degradation], levels: Sequence[_Level], measure: Measure, data: ExperimentData
) -> list[Block]:
    own, clean = [level for level in levels if isinstance(level.degradation, kind)], levels[0].run
    scores = [[result.per_split(measure) for result in level.run.results] for level in own]
    values = [f"{level.degradation.level:g}" for level in own]
    sweep = SweepResult(
        spec=replace(clean.spec, measure=measure),
        dataset=clean.dataset,
        variants=[result.variant for result in clean.results],
        axes=[SweepAxis(kind.option.name, kind.option.label, values)],
        scores=np.swapaxes(scores, 0, 1),
        notes=[],
        versions=clean.versions,
    )
    degradations = [level.degradation for level in own]
    # Both charts have one scale, so that a small effect looks small.
    rates = [r.per_split(measure).mean() for level in levels for r in level.run.results]
    y = Axis(
        MEASURE_NAMES[measure],
        limits=(max(0, min(rates) - 0.03), min(1, max(rates) + 0.03)),
        rate=True,
    )
    return [
        *(structs.replace(chart, y=y) for chart in sweep_figures(sweep)),
        level_strip(data, clean.spec, clean.first_split.probes, degradations),
    ]


def _table(levels: Sequence[_Level], measure: Measure) -> Table:
    rows: list[list[str | Number]] = [
        [
            "unchanged" if own.degradation.is_idle else own.degradation.text,
            *(percent(result.per_split(measure)) for result in own.run.results),
            own.verdict,
        ]
        for own in levels
    ]
    results = levels[0].run.results
    test = "the corrected resampled t-test" if len(results[0].trials) > 1 else "McNemar's test"
    return Table(
        "Colour against gray",
        ["Test faces", *(result.label for result in results), "Against gray"],
        rows,
        f"{MEASURE_NAMES[measure]} in percent. An effect is named where p < {LEVEL} by {test}, "
        f"Holm-adjusted over all {len(_COLORS) * len(levels)} comparisons.",
    )
