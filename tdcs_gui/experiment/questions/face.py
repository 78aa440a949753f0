"""Is it the face? The same run with the face painted out of every image, training included."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs
from scipy import special

from tdcs_gui.core.progress import Callback
from tdcs_gui.core.wording import counted
from tdcs_gui.data.collection import Collection, Sample
from tdcs_gui.data.faces.alignment import Placement
from tdcs_gui.data.faces.degradations import Blanking
from tdcs_gui.data.faces.degrading import Degrader
from tdcs_gui.data.faces.embeddings import place_faces
from tdcs_gui.data.images.crops import EyeTemplate, Region
from tdcs_gui.data.images.decoding import Picture
from tdcs_gui.experiment.loading import ExperimentData, load_data
from tdcs_gui.experiment.method_result import MethodResult
from tdcs_gui.experiment.networks import detector_file
from tdcs_gui.experiment.questions.inquiry import Inquiry
from tdcs_gui.experiment.robustness import degraded_faces, sample_strip
from tdcs_gui.experiment.runner import compare_methods
from tdcs_gui.experiment.spec import AUTO, Experiment
from tdcs_gui.experiment.tasks import Jobs
from tdcs_gui.experiment.variants import suited
from tdcs_gui.experiment.views.finding import LEVEL
from tdcs_gui.reports.blocks import Block, Number, Table, percent

#: An oval 2.2 eye distances wide and 3 high covers a face from the hairline to the chin.
_OVAL, _OVAL_SHAPE = EyeTemplate(distance=1 / 2.2, height=0.38), (30, 22)
#: Shares of a method's lead over chance that are left without the face.
_MUCH, _SOME = 0.5, 0.1

Duel = tuple[MethodResult, MethodResult]


def is_it_the_face(
    spec: Experiment, collection: Collection, callback: Callback, jobs: Jobs
) -> Inquiry:
    data = load_data(spec, collection, callback)
    compared, (framing, *_) = suited(spec, color=data.first.is_color), data.datasets
    if data.crop_sets[framing].crops:
        # The whole photos show what the cropping protects from.
        compared = replace(compared, crops=[*(spec.crops or [AUTO]), "none"])
        data = load_data(compared, collection, callback)
    shown = compare_methods(compared, data, callback=callback, jobs=jobs)
    samples, crop_set = data.first.samples, data.crop_sets[framing]
    placements = place_faces(
        collection.source, samples, crop_set, detector_file(spec), callback, use_cache=True
    )
    blanker = _blanker(data, placements, spec.seed)
    hidden = compare_methods(
        shown.spec, _blanked(data, blanker, callback), callback=callback, jobs=jobs
    )
    duels = list(zip(shown.results, hidden.results, strict=True))
    verdict, answer = _answer(duels, framing)
    notes = list(shown.notes)
    if unplaced := sum(not placement.points for placement in placements):
        notes.append(
            f"In {counted(unplaced, 'image')} no eyes were located, so the largest oval that "
            "fits the image or its box is blanked."
        )
    both = replace(blanker, conditions=[(), *blanker.conditions])
    strips: list[Block] = [
        structs.replace(
            sample_strip(data, name, shown.first_split.probes, both, ["as it is", "face blanked"]),
            title="Whole photos" if data.crop_sets[name] != crop_set else "Sample faces",
        )
        for name in dict.fromkeys(
            [framing, *(n for own, n in data.names.items() if own.crop == "none")]
        )
    ]
    return Inquiry(
        question="face",
        verdict=verdict,
        answer=answer,
        blocks=[_table(duels), *strips],
        spec=replace(shown.spec, crops=spec.crops),
        dataset=shown.dataset,
        notes=notes,
        versions=shown.versions,
    )


def _blanker(data: ExperimentData, placements: Sequence[Placement], seed: int) -> Degrader:
    placed = dict(zip(data.first.row_of, placements, strict=True))

    def oval(sample: Sample, picture: Picture) -> Region:
        if points := placed[sample.key].points:
            return Region.of_eyes((*points[0], *points[1]), _OVAL, _OVAL_SHAPE)
        return placed[sample.key].region(picture, _OVAL_SHAPE)

    return Degrader(
        conditions=[(Blanking(1),)],
        face_of=oval,
        face_recipe=lambda sample: f"{_OVAL} {_OVAL_SHAPE} {placed[sample.key]}",
        color=data.first.is_color,
        seed=seed,
    )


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


def _answer(duels: Sequence[Duel], framing: str) -> tuple[str, str]:
    own = [duel for duel in duels if duel[0].variant.crop_set.startswith(framing)] or duels
    worst = max(own, key=lambda duel: (_left(duel) > 0, _success(duel[1])))
    left = _left(worst)
    verdict = (
        "Not only the face"
        if left >= _MUCH
        else "Mostly the face"
        if left >= _SOME
        else "It is the face"
    )
    answer = f"{verdict}. With the face blanked, {_rates(worst)}"
    if left >= _SOME:
        answer += " Hair, clothes or the room give that much away."
    if whole := [duel for duel in duels if all(duel is not known for known in own)]:
        answer += f" On the whole photos, {_rates(max(whole, key=lambda duel: _success(duel[1])))}"
    return verdict, answer


def _rates(duel: Duel) -> str:
    shown, hidden = duel
    rate, name = ("rank1", "rank-1") if shown.is_ranked else ("eer", "EER")
    without, within = (result.per_split(rate).mean() for result in (hidden, shown))
    return (
        f"{shown.label.partition(' · ')[0]} has {without:.1%} {name}, against {within:.1%} with it "
        f"and {_chance(shown):.1%} by chance."
    )


def _table(duels: Sequence[Duel]) -> Table:
    rates = {"rank1": "Rank-1"} if duels[0][0].is_ranked else {}
    rates["eer"] = "EER"
    rows: list[list[str | Number]] = [
        [
            duel[0].label,
            *(percent(result.per_split(rate)) for rate in rates for result in duel),
            Number(100 * _left(duel), 0),
        ]
        for duel in duels
    ]
    columns = [f"{name}{state} (%)" for name in rates.values() for state in ("", ", blanked")]
    return Table(
        "With and without the face",
        ["Method", *columns, "Lead left (%)"],
        rows,
        "The face is blanked in training and test images alike. “Lead left” is the share of the "
        "lead over chance that the surroundings alone give.",
    )
