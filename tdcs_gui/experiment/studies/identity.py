"""Digests of all that a result depends on, under which it is kept for a study that resumes."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import xxhash

from tdcs_gui.core.methods.registry import all_methods
from tdcs_gui.data.protocols.plan import Plan
from tdcs_gui.experiment.loading import ExperimentData
from tdcs_gui.experiment.networks import detector_file
from tdcs_gui.experiment.provenance import software_versions
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.system.foreground import giving_way


def digest_of(*parts: object) -> bytes:
    digest = xxhash.xxh3_128()
    for part in giving_way(parts):
        if isinstance(part, np.ndarray):
            digest.update(repr((part.dtype, part.shape)).encode())
            digest.update(np.ascontiguousarray(part).ravel().view(np.uint8).data)
        else:
            content = part if isinstance(part, bytes) else repr(part).encode("utf-8", "replace")
            digest.update(f"{len(content)} ".encode() + content)
    return digest.digest()


def software_digest() -> bytes:
    """Of the installed packages' versions, and of our code and the plug-ins'.

    The code counts as well, since a method under development changes while its version does not.
    """
    installed = {found.name for folder in sys.path for found in Path(folder).glob("*.dist-info")}
    packages = {method.__module__.partition(".")[0] for method in all_methods().values()}
    files = (file for package in sorted(packages) for file in _code_of(package))
    code = (file.read_bytes() for file in giving_way(files))
    return digest_of(software_versions(), sorted(installed), *code)


def data_digest(spec: Experiment, data: ExperimentData, plan: Plan) -> bytes:
    """Of the pixels, labels, crops, network and splits, whichever files they came from."""
    detector = Path(detector_file(spec))
    parts: list[object] = [
        data.network and data.network.identity,
        detector.is_file() and detector.read_bytes(),
        data.summary,
        plan.notes,
    ]
    for name, dataset in data.datasets.items():
        # Degraded images are cropped anew from the source pictures, which the summary stands for.
        crop_set = data.crop_sets[name]
        samples = (f"{s!r} {crop_set.recipe(s.key)}" for s in giving_way(dataset.samples))
        parts += [name, dataset.images, dataset.embeddings, "\n".join(samples)]
    splits = (split for trial in plan.trials for split in trial)
    return digest_of(*parts, *(part for split in splits for part in vars(split).values()))


def _code_of(package: str) -> Iterator[Path]:
    module = sys.modules.get(package)
    for folder in getattr(module, "__path__", ()):
        yield from sorted(Path(folder).rglob("*.py"))
    if (file := Path(getattr(module, "__file__", None) or "")).is_file():
        yield file
