"""Measure whether a model keeps its false accept rate on photos from another camera.

python -m tests.benchmarks.other_cameras [--degraded] [-m METHOD] [--detector-model FILE] [NAME …]

False accepts are given as multiples of the stated rate, the worse of 1% and 5%. Losses are points
that genuine answers lose to "cannot tell", the worse of the same two rates.
"""

import tempfile
from argparse import ArgumentParser
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter

from tdcs_gui import Experiment, InputError, train_model
from tdcs_gui.api.datasets import collection_of
from tdcs_gui.data.faces.detection import Detector
from tdcs_gui.recognition.familiarity import Standing
from tests.support import real_data_folder

RATES = (0.01, 0.05)
METHODS = ("tdcs-local", "tdcs", "cid", "lda", "2dlda", "pca")
_PAIRS, _ENROLLED_PEOPLE, _ENROLLED_PHOTOS = 6000, 10, 3


@dataclass(frozen=True)
class Database:
    folder: str
    crop: str
    #: Photos of each person to train on. The rest are the model's own held-out photos.
    train: int
    color: bool
    #: The first so many people who have more photos than that, and the most photos of each.
    people: int = 50
    most: int = 15

    def samples(self):
        """Each person's samples."""
        found = defaultdict(list)
        for sample in collection_of(Experiment(real_data_folder() / self.folder)).samples:
            found[sample.person].append(sample)
        enough = [(name, own[: self.most]) for name, own in found.items() if len(own) > self.train]
        return dict(enough[: self.people])

    def photos(self, shots=slice(None)):
        root = real_data_folder() / self.folder
        return [(name, root / s.path) for name, own in self.samples().items() for s in own[shots]]

    def model(self, method, people=None, detector=""):
        spec = Experiment(
            real_data_folder() / self.folder, [method], crops=[self.crop], detector_model=detector
        )
        chosen = [s for own in list(self.samples().values())[:people] for s in own[: self.train]]
        return train_model(spec, collection=replace(collection_of(spec), samples=tuple(chosen)))


DATABASES = {
    "gt-crops": Database("georgia_tech/cropped_faces", "none", 8, color=True),
    "gt-aligned": Database("georgia_tech/gt_db", "align", 8, color=True),
    "orl": Database("orl_faces", "none", 5, color=False),
    "lfw": Database("lfw/images", "align", 4, color=False, people=60, most=7),
    "fei": Database("fei", "align", 5, color=True, people=20),
}


def _tinted(*gains):
    return lambda image: Image.fromarray(np.uint8((np.asarray(image) * gains).clip(0, 255)))


DEGRADATIONS = {
    "unchanged": lambda image: image,
    "dark": lambda image: ImageEnhance.Brightness(image).enhance(0.4),
    "dim": lambda image: ImageEnhance.Brightness(image).enhance(0.75),
    "washed out": lambda image: image.point(lambda level: 255 * (level / 255) ** 0.6),
    "flat": lambda image: ImageEnhance.Contrast(image).enhance(0.5),
    "blurred": lambda image: image.filter(ImageFilter.GaussianBlur(image.width / 40)),
    "warm": _tinted(1.15, 1, 0.75),
    "cool": _tinted(0.95, 1, 1.08),
    "pale": lambda image: ImageEnhance.Color(image).enhance(0.5),
}


def faces_of(model, photos):
    return [(person, model.look_at(path)) for person, path in photos]


def unchecked(faces):
    """The same faces as if every threshold applied to them in full."""
    return [(name, replace(face, standing=Standing("", 0, 1, -1))) for name, face in faces]


def false_accepts(model, faces, far, pairs=_PAIRS):
    """The strangers' rates: verified, identified, and identified once one of them is enrolled."""
    random, names = np.random.default_rng(0), np.array([name for name, _ in faces])
    chosen = random.permutation(np.argwhere(np.triu(names[:, None] != names)))[:pairs]
    verified = [model.verify(faces[a][1], faces[b][1], far).same for a, b in chosen]
    named = [model.identify(face, far, 1).person is not None for _, face in faces]
    after = []
    for person in random.permutation(np.unique(names))[:_ENROLLED_PEOPLE]:
        try:
            own = [face for name, face in faces if name == person][:_ENROLLED_PHOTOS]
            larger = model.enrol(person, own, accept_doubts=True, new_person=True)
        except InputError:
            larger = model
        others = [faces[row][1] for row in random.permutation(np.flatnonzero(names != person))]
        after += [larger.identify(f, far, 1).person is not None for f in others[: pairs // 40]]
    return np.array([np.mean(verified), np.mean(named), np.mean(after)])


def true_accepts(model, faces, far):
    """The rates of photos that get their own name, and of genuine pairs that are verified."""
    named = [model.identify(face, far, 1).person == name for name, face in faces]
    pairs = [(a, b) for (name, a), (other, b) in combinations(faces, 2) if name == other]
    return np.array([np.mean(named), np.mean([model.verify(*pair, far).same for pair in pairs])])


def _false_line(model, faces):
    now = np.max([false_accepts(model, faces, far) / far for far in RATES], axis=0)
    before = false_accepts(model, unchecked(faces), RATES[0]).max() / RATES[0]
    refused = np.mean([bool(face.reason) for _, face in faces])
    return (
        f"verify {now[0]:.1f}×, identify {now[1]:.1f}×, enrolled {now[2]:.1f}× "
        f"(unchecked {before:.1f}×), cannot tell {refused:.0%}"
    )


def _loss_line(model, faces):
    losses = [
        true_accepts(model, unchecked(faces), far) - true_accepts(model, faces, far)
        for far in RATES
    ]
    return "loses {:.1f} identifying, {:.1f} verifying".format(*100 * np.max(losses, axis=0))


def across_databases(name, others, method, detector):
    database = DATABASES[name]
    model = database.model(method, detector=detector)
    own = faces_of(model, database.photos(slice(database.train, None)))
    yield f"own people: {_loss_line(model, own)}"
    for other in others:
        photos = DATABASES[other].photos()
        if other[:2] == name[:2]:
            # Georgia Tech's two forms show the same people.
            photos = [photo for photo in photos if photo[0] not in model.people]
        if photos:
            yield f"{other}: {_false_line(model, faces_of(model, photos))}"


def degraded(name, _, method, detector):
    """Train on 70% of the people. The rest are strangers, as taken by a worse camera."""
    database = DATABASES[name]
    model = database.model(method, round(0.7 * len(database.samples())), detector)
    strangers = [photo for photo in database.photos() if photo[0] not in model.people]
    yield f"strangers from its own camera: {_loss_line(model, faces_of(model, strangers))}"
    with tempfile.TemporaryDirectory() as folder:
        for title, change in DEGRADATIONS.items():
            photos = [(n, Path(folder, f"{row}.bmp")) for row, (n, _) in enumerate(strangers)]
            for (_, source), (_, target) in zip(strangers, photos, strict=True):
                change(Image.open(source).convert("RGB")).save(target)
            yield f"{title}: {_false_line(model, faces_of(model, photos))}"


def detecting_once():
    """Every method's model would find the same faces again."""
    found, detect = {}, Detector.detect

    def remembered(detector, picture, *, with_eyes):
        key = detector.identity, picture.digest, with_eyes
        if key not in found:
            found[key] = detect(detector, picture, with_eyes=with_eyes)
        return found[key]

    return patch.object(Detector, "detect", remembered)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(DATABASES))
    parser.add_argument("-m", dest="methods", action="append")
    parser.add_argument("--detector-model", default="")
    parser.add_argument("--degraded", action="store_true")
    options = parser.parse_args()
    names, measure = options.names or DATABASES, degraded if options.degraded else across_databases
    with detecting_once():
        for name in names:
            for method in options.methods or METHODS:
                if DATABASES[name].color or method not in ("tdcs", "cid"):
                    others = [other for other in names if other != name]
                    for line in measure(name, others, method, options.detector_model):
                        print(f"{name} {method} | {line}", flush=True)


if __name__ == "__main__":
    main()
