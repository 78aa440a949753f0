"""A network's embedding of every sample: place each crop, render it, and embed in batches."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import numpy as np
import PIL

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.progress import Callback
from tdcs_gui.core.wording import counted
from tdcs_gui.data.batch import PictureJob, map_pictures
from tdcs_gui.data.collection import Sample
from tdcs_gui.data.faces.alignment import (
    AS_IT_IS,
    Basis,
    Placement,
    as_rgb,
    place,
    render_crop,
    selection,
)
from tdcs_gui.data.faces.autocrop import detector_of
from tdcs_gui.data.images.crops import CropSet
from tdcs_gui.data.images.decoding import Picture
from tdcs_gui.data.sources.base import Source

if TYPE_CHECKING:
    from tdcs_gui.data.faces.degrading import Degrader
    from tdcs_gui.data.faces.network import Network

_WORDS: dict[Basis, str] = {
    "five points": "aligned by YuNet's five points",
    "detected eyes": "aligned by detected eye points",
    "given eyes": "aligned by stored or hand-placed eye points",
    "faceless": "unaligned, since no face was found",
    "as it is": "whole and unaligned",
}


def place_faces(
    source: Source,
    samples: Sequence[Sample],
    crop_set: CropSet,
    detector_model: str | Path | None,
    callback: Callback,
    *,
    use_cache: bool,
) -> list[Placement]:
    """Where each sample's crop lies. Rows of a matrix that have no crop stay as they are."""
    crops = {sample.key: selection(crop_set, sample.key) for sample in samples}
    wanted = [sample for sample in samples if source.encoded or crops[sample.key]]
    if not wanted:
        return [AS_IT_IS] * len(samples)
    detector = detector_of(detector_model)
    job = PictureJob(
        "Aligning faces for the network",
        lambda sample: f"placement 1 {detector.identity} {crops[sample.key]}",
        lambda sample, picture: msgspec.json.encode(place(picture, crops[sample.key], detector)),
    )
    values = _values(source, wanted, job, callback, use_cache=use_cache)
    found = {
        sample.key: msgspec.json.decode(value, type=Placement)
        for sample, value in zip(wanted, values, strict=True)
    }
    return [found.get(sample.key, AS_IT_IS) for sample in samples]


def embed_samples(
    source: Source,
    samples: Sequence[Sample],
    placements: Sequence[Placement],
    network: "Network",
    callback: Callback,
    *,
    use_cache: bool,
    degrader: "Degrader | None" = None,
) -> Array:
    """The `(N, D)` embeddings. Only a few crops are held at a time.

    A `degrader` has one condition, under which the network sees the faces.
    """
    placed = {sample.key: own for sample, own in zip(samples, placements, strict=True)}
    size, prefix = network.size, f"{network.identity} {PIL.__version__}"

    def render(sample: Sample, picture: Picture) -> bytes:
        region = placed[sample.key].region(picture, size)
        if degrader:
            return as_rgb(degrader.crops(sample, picture, region, size)[0]).tobytes()
        return render_crop(picture, region, size).tobytes()

    def recipe(sample: Sample) -> str:
        return f"{prefix} {placed[sample.key]}{degrader.recipe(sample) if degrader else ''}"

    def embed(crops: Sequence[bytes]) -> list[bytes]:
        pixels = np.frombuffer(b"".join(crops), np.uint8).reshape(-1, *size, 3)
        return [row.tobytes() for row in network.embed(pixels)]

    job = PictureJob("Running the network", recipe, render, embed)
    values = b"".join(_values(source, samples, job, callback, use_cache=use_cache))
    return np.frombuffer(values, np.float32).reshape(len(samples), -1)


def describe_placements(placements: Sequence[Placement]) -> str:
    counts = Counter(placement.basis for placement in placements).most_common()
    parts = (f"{counted(count, 'image')} {_WORDS[basis]}" for basis, count in counts)
    return f"The network sees {'; '.join(parts)}."


def _values(
    source: Source,
    samples: Sequence[Sample],
    job: PictureJob,
    callback: Callback,
    *,
    use_cache: bool,
) -> Iterator[bytes]:
    """Every method is tested on the same images, so none may drop out here."""
    outcomes = list(map_pictures(source, samples, job, callback, use_cache=use_cache))
    for sample, outcome in zip(samples, outcomes, strict=True):
        if outcome.fault:
            raise InputError(f"The network cannot be given {sample.key}: {outcome.fault}.")
        yield outcome.value
