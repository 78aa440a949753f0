"""Measure a method on strangers, and on small, blurred, shifted, tinted and covered faces.

python -m tests.benchmarks.sturdiness [-m METHOD …] [NAME …]

Faces are aligned with YuNet. Only test faces are degraded, at 96×96, before the resize to 32×32.
By default it compares TDCS-Local's two designs. All figures are percentages.
"""

from argparse import ArgumentParser
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image, ImageFilter

from tdcs_gui import Experiment, SubspaceMethod, load_dataset, run_experiment
from tdcs_gui.api.datasets import collection_of
from tdcs_gui.core.metrics.evaluation import evaluate
from tdcs_gui.data.images.decoding import to_bytes
from tdcs_gui.data.protocols.plan import make_plan
from tdcs_gui.data.protocols.registry import Sampling
from tdcs_gui.experiment.loading import load_data
from tdcs_gui.experiment.method_spec import MethodSpec
from tdcs_gui.experiment.scorers import SubspaceScorer
from tests.support import real_data_folder

METHODS = ("tdcs-local:design=plain", "tdcs-local")
YUNET = str(real_data_folder() / "models/face_detection_yunet_2023mar.onnx")
LARGE, SMALL, REPEATS = 96, 32, 10
Filter = Image.Resampling


def shrunk(side, down=Filter.BICUBIC, up=Filter.BICUBIC):
    return lambda face: face.resize((side, side), down).resize(face.size, up)


def toned(gains, gammas=1):
    def change(face):
        values = (np.asarray(face) / 255) ** gammas * gains
        return Image.fromarray(to_bytes(values.clip(0, 1)))

    return change


def covered(top, bottom, fill):
    def change(face):
        values, rows = np.array(face), slice(round(top * LARGE), round(bottom * LARGE))
        values[rows] = np.broadcast_to(fill, values.shape)[rows]
        return Image.fromarray(values)

    return change


def filtered(kernel):
    return lambda face: face.filter(kernel)


def shaken(face):
    """Nine pixels of motion blur."""
    wide = np.pad(np.asarray(face), ((0, 0), (4, 4), (0, 0)), "edge")
    return Image.fromarray(np.uint8(np.mean([wide[:, n : n + LARGE] for n in range(9)], axis=0)))


def shifted(face):
    return Image.fromarray(np.pad(face, ((4, 0), (5, 0), (0, 0)), "edge")[:LARGE, :LARGE])


DEGRADATIONS = {
    "12 pixels": shrunk(12),
    "8 pixels": shrunk(8),
    "8 pixels, bilinear": shrunk(8, Filter.BILINEAR, Filter.BILINEAR),
    "8 pixels, blocks": shrunk(8, Filter.BOX, Filter.NEAREST),
    "R × 1.15, B × 0.75": toned((1.15, 1, 0.75)),
    "R × 0.75, B × 1.25": toned((0.75, 1, 1.25)),
    "green cast by gamma": toned(1, (1.2, 0.85, 1.2)),
    "Gaussian blur, σ = 3": filtered(ImageFilter.GaussianBlur(3)),
    "box blur, 11 wide": filtered(ImageFilter.BoxBlur(5)),
    "motion blur": shaken,
    "shifted by 5%": shifted,
    "lower 40% black": covered(0.6, 1, 0),
    "lower 40% gray": covered(0.6, 1, 128),
    "lower 40% noise": covered(
        0.6, 1, np.random.default_rng(0).integers(0, 256, (LARGE, LARGE, 3))
    ),
    "eyes black": covered(0.25, 0.48, 0),
}


def fitted(method, dataset, rows):
    model = MethodSpec.parse(method).first_estimator()
    if not isinstance(model, SubspaceMethod):
        raise SystemExit(f"{method} does not give features.")
    return SubspaceScorer(model.learn(dataset.faces[rows], dataset.codes[rows]), "euclidean")


def splits(dataset, split, repeats=1):
    return [trial[0] for trial in make_plan([dataset], Sampling.parse(split, repeats)).trials]


def evaluated(scorer, dataset, split):
    return evaluate([scorer.scores(dataset, split, lambda: None)])


def repeated(method, dataset, split, repeats):
    own = splits(dataset, split, repeats)
    return [evaluated(fitted(method, dataset, each.fit), dataset, each) for each in own]


@dataclass(frozen=True)
class ColorFaces:
    folder: str
    train: int
    people: slice

    def load(self):
        path = real_data_folder() / self.folder
        spec = Experiment(path, size=(LARGE, LARGE), crops=["align"], detector_model=YUNET)
        whole = collection_of(spec)
        people = list(dict.fromkeys(sample.person for sample in whole.samples))[self.people]
        samples = tuple(sample for sample in whole.samples if sample.person in people)
        return load_data(spec, replace(whole, samples=samples))

    def rows(self, methods):
        large = self.load().first

        def with_changed(rows=(), change=None):
            faces = [Image.fromarray(face) for face in to_bytes(large.images)]
            for row in rows:
                faces[row] = change(faces[row])
            small = [np.asarray(face.resize((SMALL, SMALL), Filter.BICUBIC)) for face in faces]
            return replace(large, images=np.float32(small) / 255)

        dataset = with_changed()
        unseen = f"people:{len(dataset.people) // 2}"
        found = (repeated(method, dataset, unseen, REPEATS) for method in methods)
        yield "EER, unseen people", [np.mean([e.roc.eer() for e in own]) for own in found]
        (split,) = splits(dataset, f"first:{self.train}")
        scorers = [fitted(method, dataset, split.fit) for method in methods]
        clean = [evaluated(scorer, dataset, split) for scorer in scorers]
        yield "EER, trained people", [each.roc.eer() for each in clean]
        yield "Rank-1, unchanged", [each.rank1 for each in clean]
        for title, change in DEGRADATIONS.items():
            changed = with_changed(split.probes, change)
            yield f"Rank-1, {title}", [evaluated(own, changed, split).rank1 for own in scorers]


@dataclass(frozen=True)
class GrayFaces:
    file: str
    train: tuple[int, ...]

    def rows(self, methods):
        dataset = load_dataset(real_data_folder() / self.file)
        for split in (f"random:{count}" for count in self.train):
            found = (repeated(method, dataset, split, REPEATS) for method in methods)
            yield f"Rank-1, {split}", [np.mean([e.rank1 for e in own]) for own in found]


class LfwPairs:
    def rows(self, methods):
        folder = real_data_folder() / "lfw"
        split = f"pairs:{folder / 'pairs.txt'}"
        run = run_experiment(Experiment(folder, methods, split=split, detector_model=YUNET))
        yield "Accuracy", [result.accuracy for result in run.results]


DATABASES = {
    "gt-crops": ColorFaces("georgia_tech/cropped_faces", 8, slice(None)),
    "gt-originals": ColorFaces("georgia_tech/gt_db", 8, slice(None)),
    "fei-1-20": ColorFaces("fei", 5, slice(20)),
    "fei-21-40": ColorFaces("fei", 5, slice(20, 40)),
    "orl": GrayFaces("mat/ORL_32x32.mat", (2, 5)),
    "yaleb": GrayFaces("mat/YaleB_32x32.mat", (5, 30)),
    "lfw": LfwPairs(),
}


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(DATABASES))
    parser.add_argument("-m", dest="methods", action="append")
    options = parser.parse_args()
    methods = options.methods or METHODS
    for name in options.names or DATABASES:
        print(f"\n| {name} | {' | '.join(methods)} |\n|---|{'---|' * len(methods)}")
        for title, rates in DATABASES[name].rows(methods):
            print(f"| {title} | {' | '.join(f'{100 * r:.2f}' for r in rates)} |", flush=True)


if __name__ == "__main__":
    main()
