"""What a run found, in one sentence."""

from collections.abc import Sequence

import numpy as np

from tdcs_gui.core.wording import listed
from tdcs_gui.data.faces.degradations import DEGRADATIONS, condition_in_words, condition_of
from tdcs_gui.experiment.method_result import REPORTED_FPIRS, MethodResult, are_alike_in_kind
from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.spec import MEASURE_NAMES
from tdcs_gui.experiment.sweep_result import SweepResult

#: A lead is called significant below this Holm-adjusted p.
LEVEL = 0.05
_MOST_NAMED = 3
_RATE_NAMES = {"rank1": "rank-1", "accuracy": "accuracy", "eer": "EER"}


def finding(run: RunResult) -> str:
    """Who leads, and whether that is significant. Every other method is tested against the leader.

    The lead is by rank-1, which one split can test, and else by accuracy or by EER.
    """
    return _lead(run) + _among_strangers(run.results)


def _among_strangers(results: Sequence[MethodResult]) -> str:
    for fpir in REPORTED_FPIRS:
        rates = {r.label: rate for r in results if (rate := r.dir_at(fpir)) is not None}
        if len(rates) == len(results):
            best = max(rates.values())
            leaders = [label for label, rate in rates.items() if rate == best]
            verb = "names" if len(leaders) == 1 else "name"
            return (
                f" While {fpir:.0%} of strangers are given a name, {_listed(leaders)} "
                f"rightly {verb} {best:.1%} of the enrolled."
            )
    return ""


def _lead(run: RunResult) -> str:
    results, rate = run.results, _deciding_rate(run.results)
    if len(results) == 1:
        return f"{results[0].label} has {_rates(results[0])}."
    first, *others = _in_order(results, rate)
    leader, p = results[first], run.against(first).p_values(rate)
    if tied := [results[at] for at in others if _score(results[at], rate) == _score(leader, rate)]:
        lead = f"{_listed([own.label for own in (leader, *tied)])} tie at {_rate(leader, rate)}"
        return lead + _on_eer(results, rate, None)
    known = {at: value for at in others if (value := p[at]) is not None}
    close = [at for at in known if known[at] >= LEVEL]
    if not known:
        verdict = "but one split cannot tell whether that is significant"
    elif close:
        rival = results[close[0]]
        verdict = f"but not significantly ahead of {_with(rival, rate, known[close[0]])}"
    elif len(others) == 1:
        verdict = f"significantly ahead of {_with(results[others[0]], rate, known[others[0]])}"
    else:
        verdict = f"significantly ahead of all the others ({_p(max(known.values()), '≤')})"
    lead = f"{leader.label} leads with {_rate(leader, rate)}, {verdict}"
    return lead + _on_eer(results, rate, leader)


def unpaired_finding(results: Sequence[MethodResult]) -> str:
    """For results on different images or splits, between which no paired test is possible."""
    rate = _deciding_rate(results)
    leader = results[_in_order(results, rate)[0]]
    return (
        f"{leader.label} leads with {_rate(leader, rate)}, but these runs have different test "
        "images, so the gap cannot be tested."
    )


def color_verdict(run: RunResult) -> str:
    """Whether the best method that saw colour beat the best that saw gray."""
    results, rate = run.results, _deciding_rate(run.results)
    best = {results[at].space == "gray": at for at in reversed(_in_order(results, rate))}
    if len(best) < 2:
        return finding(run)
    color, gray = results[best[False]], results[best[True]]
    p = run.against(best[False]).p_values(rate)[best[True]]
    if p is None or p >= LEVEL:
        verdict = "Colour makes no significant difference here"
    else:
        verdict = (
            "Colour helps here" if _score(color, rate) > _score(gray, rate) else "Gray wins here"
        )
    rates = f"{_rate(color, rate)}, and {gray.label} {abs(_score(gray, rate)):.1%}"
    return f"{verdict}: {color.label} has {rates}."


def headline(run: RunResult) -> str:
    """The leader and its rate, in a few words."""
    rate = _deciding_rate(run.results)
    leader = run.results[_in_order(run.results, rate)[0]]
    return f"{_rate(leader, rate)} · {leader.label}"


def sweep_peak(sweep: SweepResult) -> tuple[str, str, str] | None:
    """The best cell's rate, method and setting; None while no cell has a score."""
    means = sweep.means()
    if np.isnan(means).all():
        return None
    is_error = sweep.spec.measure == "eer"
    variant, *cell = np.unravel_index(
        (np.nanargmin if is_error else np.nanargmax)(means), means.shape
    )
    setting = " and ".join(
        f"{axis.noun} {axis.values[at]}" for axis, at in zip(sweep.axes, cell, strict=True)
    )
    return f"{means[variant, *cell]:.1%} {_measure(sweep)}", sweep.variants[variant].label, setting


def sweep_finding(sweep: SweepResult) -> str:
    if (peak := sweep_peak(sweep)) is None:
        return "No setting has been scored yet."
    if sweep.is_robustness:
        return _sturdiest(sweep)
    rate, method, setting = peak
    return f"{method} does best, with {rate} at {setting}."


def _sturdiest(sweep: SweepResult) -> str:
    """Who leads where the methods do worst, beside who leads where they do best."""
    sign = -1 if sweep.spec.measure == "eer" else 1
    scores = sign * sweep.means().reshape(len(sweep.variants), -1)
    scored = np.flatnonzero(~np.isnan(scores).all(axis=0))
    hardest, *others = scored[np.argsort(np.nanmean(scores[:, scored], axis=0), kind="stable")]

    def lead(flat: int) -> str:
        cell = np.unravel_index(flat, sweep.scores.shape[1:-1])
        levels = [
            DEGRADATIONS[a.name](float(a.values[at]))
            for a, at in zip(sweep.axes, cell, strict=True)
        ]
        where = (
            f"with {words}" if (words := condition_in_words(condition_of(levels))) else "unchanged"
        )
        best = np.nanmax(scores[:, flat])
        leaders = [
            v.label for v, own in zip(sweep.variants, scores[:, flat], strict=True) if own == best
        ]
        verb = "has" if len(scores) == 1 else "leads with" if len(leaders) == 1 else "tie at"
        return f"{where}, {_listed(leaders)} {verb} {abs(best):.1%} {_measure(sweep)}."

    sentences = (lead(flat) for flat in (*others[-1:], hardest))
    return " ".join(sentence[0].upper() + sentence[1:] for sentence in sentences)


def _measure(sweep: SweepResult) -> str:
    return "rank-1" if sweep.spec.measure == "rank1" else MEASURE_NAMES[sweep.spec.measure]


def _deciding_rate(results: Sequence[MethodResult]) -> str:
    if all(result.is_ranked for result in results):
        return "rank1"
    return "accuracy" if all(result.accuracy is not None for result in results) else "eer"


def _score(result: MethodResult, rate: str) -> float:
    """Higher is better."""
    return round(float(result.per_split(rate).mean()) * (-1 if rate == "eer" else 1), 12)


def _in_order(results: Sequence[MethodResult], rate: str) -> list[int]:
    return sorted(range(len(results)), key=lambda at: (-_score(results[at], rate), results[at].eer))


def _rate(result: MethodResult, rate: str) -> str:
    return f"{abs(_score(result, rate)):.1%} {_RATE_NAMES[rate]}"


def _rates(result: MethodResult) -> str:
    return " and ".join(
        _rate(result, rate) for rate in dict.fromkeys([_deciding_rate([result]), "eer"])
    )


def _with(result: MethodResult, rate: str, p: float) -> str:
    return f"{result.label} at {abs(_score(result, rate)):.1%} ({_p(p, '=')})"


def _p(value: float, sign: str) -> str:
    return "p < 0.001" if value < 0.001 else f"p {sign} {value:.{3 if value < 0.1 else 2}f}"


def _listed(labels: Sequence[str]) -> str:
    if len(labels) > _MOST_NAMED:
        return f"{labels[0]} and {len(labels) - 1} others"
    return listed(labels)


def _on_eer(results: Sequence[MethodResult], rate: str, leader: MethodResult | None) -> str:
    """The curves show verification, whose winner may be another method."""
    best, second = sorted(results, key=lambda result: result.eer)[:2]
    if rate == "eer" or not are_alike_in_kind(results) or best is leader or best.eer == second.eer:
        return "."
    return f"; {best.label} has the lowest EER, {best.eer:.1%}."
