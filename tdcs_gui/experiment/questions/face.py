"""Is it the face? The same run with the face painted out of every image, training included."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs
from scipy import special

from tdcs_gui.core.progress import Callback
from tdcs_gui.core.wording import counted
from tdcs_gui.data.collection import Collection
from tdcs_gui.data.faces.degradations import Blanking
from tdcs_gui.data.faces.degrading import Degrader
from tdcs_gui.data.faces.ovals import find_ovals
from tdcs_gui.data.images.crops import Region
from tdcs_gui.experiment.loading import ExperimentData, load_data
from tdcs_gui.experiment.method_result import MethodResult
from tdcs_gui.experiment.networks import detector_file
from tdcs_gui.experiment.provenance import software_versions
from tdcs_gui.experiment.questions.inquiry import Inquiry
from tdcs_gui.experiment.robustness import degraded_faces, sample_strip
from tdcs_gui.experiment.runner import compare_methods
from tdcs_gui.experiment.spec import AUTO, Experiment
from tdcs_gui.experiment.tasks import Jobs
from tdcs_gui.experiment.variants import suited
from tdcs_gui.experiment.views.finding import LEVEL
from tdcs_gui.reports.blocks import Number, Pictures, Table, percent

#: Crops of which less than this share lies outside the face have nothing to give away.
_LEAST_SURROUNDINGS = 0.05
#: Shares of a method's lead over chance that are left without the face.
_MUCH, _SOME = 0.5, 0.1
_WHOLE = "none"

Duel = tuple[MethodResult, MethodResult]


def is_it_the_face(
    spec: Experiment, collection: Collection, callback: Callback, jobs: Jobs
) -> Inquiry:
    data = load_data(spec, collection, callback, embed=False)
    spec, (framing, *_) = suited(spec, color=data.first.is_color), data.datasets
    summary = data.summary
    ovals, unplaced, outside = find_ovals(
        collection, data.first, data.crop_sets[framing], detector_file(spec), callback
    )
    is_cropped, is_filled = bool(data.crop_sets[framing].crops), outside < _LEAST_SURROUNDINGS
    # The whole photos show what the cropping protects from.
    words = [*[*(spec.crops or [AUTO])] * (not is_filled), *[_WHOLE] * is_cropped]
    blanker = Degrader(
        conditions=[(Blanking(1),)],
        face_of=lambda sample, _: ovals[sample.key],
        face_recipe=lambda sample: repr(ovals[sample.key]),
        color=data.first.is_color,
        seed=spec.seed,
    )
    blocks = [_strip(data, framing, blanker, "Sample faces")]
    notes = [f"The blank leaves {outside:.0%} of each crop, on average."]
    if unplaced:
        notes.append(
            f"In {counted(unplaced, 'image')} no face was located, so the largest oval that fits "
            "the crop is blanked."
        )
    own: list[Duel] = []
    whole: list[Duel] = []
    if words:
        compared = replace(spec, crops=words)
        data = _only(load_data(compared, collection, callback), ovals)
        shown = compare_methods(compared, data, callback=callback, jobs=jobs)
        blanked = _blanked(data, blanker, callback)
        hidden = compare_methods(shown.spec, blanked, callback=callback, jobs=jobs)
        uncropped = [name for at, name in data.names.items() if is_cropped and at.crop == _WHOLE]
        for duel in zip(shown.results, hidden.results, strict=True):
            (whole if duel[0].variant.crop_set in uncropped else own).append(duel)
        blocks += [_strip(data, name, blanker, "Whole photos") for name in uncropped[:1]]
        spec, notes = replace(shown.spec, crops=spec.crops), [*shown.notes, *notes]
    verdict, answer = _answer(own, "middle" if 2 * unplaced > len(ovals) else "face")
    if whole:
        worst = max(whole, key=lambda duel: _success(duel[1]))
        answer += f" On whole photos with the face blanked, {_rates(worst)}"
    return Inquiry(
        question="face",
        verdict=verdict,
        answer=f"{verdict}. {answer}",
        blocks=[_table(own, whole), *blocks] if words else [*blocks],
        spec=spec,
        dataset=summary,
        notes=notes,
        versions=software_versions(),
    )


def _strip(data: ExperimentData, name: str, blanker: Degrader, title: str) -> Pictures:
    both = replace(blanker, conditions=[(), *blanker.conditions])
    rows = np.arange(len(data.first.images))
    return structs.replace(
        sample_strip(data, name, rows, both, ["as it is", "blanked"]), title=title
    )


def _only(data: ExperimentData, ovals: Mapping[str, Region]) -> ExperimentData:
    """Without the whole photos that gave no crop, since nothing tells where their faces are."""
    rows = [row for key, row in data.first.row_of.items() if key in ovals]
    datasets = {name: own.subset(rows, own.skipped) for name, own in data.datasets.items()}
    placements = {name: [own[row] for row in rows] for name, own in data.placements.items()}
    return replace(data, datasets=datasets, placements=placements)


def _blanked(data: ExperimentData, blanker: Degrader, callback: Callback) -> ExperimentData:
    """Copies are still told by the pictures as they were, so the splits stay the same."""
    datasets = {}
    for name, dataset in data.datasets.items():
        rows, own = np.arange(len(dataset.images)), replace(blanker, color=dataset.is_color)
        (faces,) = degraded_faces(data, name, rows, own, callback)
        datasets[name] = replace(dataset, images=faces.images, embeddings=faces.embeddings)
    return replace(data, datasets=datasets)


def _success(result: MethodResult) -> float:
    return result.rank1 if result.is_ranked else 1 - result.eer


def _chance(result: MethodResult) -> float:
    return 1 / result.trials[0].evaluation.people if result.is_ranked else 0.5


def _left(duel: Duel) -> float:
    """The share of the lead over chance that is left without the face; 0 if luck explains it."""
    (shown, hidden), chance = duel, _chance(duel[0])
    first = hidden.trials[0].evaluation
    cases = first.roc.genuine if first.hits is None else len(first.hits)
    by_luck = special.bdtrc(round(_success(hidden) * cases) - 1, cases, chance)
    if by_luck >= LEVEL:
        return 0.0
    return (_success(hidden) - chance) / max(_success(shown) - chance, _success(hidden) - chance)


def _answer(duels: Sequence[Duel], blanked: str) -> tuple[str, str]:
    """`blanked` is "face", or "middle" where the faces were not located."""
    if not duels:
        return "It is the face", "The face fills the crops, so nothing else can tell people apart."
    worst = max(duels, key=lambda duel: (_left(duel) > 0, _success(duel[1])))
    rates = f"With the {blanked} blanked, {_rates(worst)}"
    if (left := _left(worst)) < _SOME:
        return f"It is the {blanked}", rates
    cause = (
        "Hair, clothes or the room give that much away."
        if blanked == "face"
        else "No face was located, so the corners that are left may be part of it."
    )
    return f"{'Not only' if left >= _MUCH else 'Mostly'} the {blanked}", f"{rates} {cause}"


def _rates(duel: Duel) -> str:
    shown, hidden = duel
    rate, name = ("rank1", "rank-1") if shown.is_ranked else ("eer", "EER")
    without, within = (result.per_split(rate).mean() for result in (hidden, shown))
    return (
        f"{_method(duel)} has {without:.1%} {name}, against {within:.1%} with it "
        f"and {_chance(shown):.1%} by chance."
    )


def _method(duel: Duel) -> str:
    return duel[0].label.partition(" · ")[0]


def _table(own: Sequence[Duel], whole: Sequence[Duel]) -> Table:
    duels = [*own, *whole]
    rates = {"rank1": "Rank-1"} if duels[0][0].is_ranked else {}
    rates["eer"] = "EER"
    rows: list[list[str | Number]] = [
        [
            _method(duel) + ", whole photos" * (at >= len(own)),
            *(percent(result.per_split(rate)) for rate in rates for result in duel),
            Number(100 * _left(duel), 0),
        ]
        for at, duel in enumerate(duels)
    ]
    columns = [f"{name}{state} (%)" for name in rates.values() for state in ("", ", blanked")]
    return Table(
        "With and without the face",
        ["Method", *columns, "Lead left (%)"],
        rows,
        "The face is blanked in training and test images alike. “Lead left” is the share of the "
        "lead over chance that the surroundings alone give, which include the blank's own place.",
    )
