"""Feed damaged input to our own readers. Each must accept it or raise `InputError`.

python -m tests.fuzz [CASES PER READER]
"""

import gzip
import json
import random
import resource
import signal
import sys
import tempfile
import warnings
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
from scipy.io import savemat

from tdcs_gui import InputError, ScoreFile, evaluate_scores, load_dataset, load_model
from tdcs_gui.data.readers.box_files import read_box_files
from tdcs_gui.data.readers.opening import open_collection
from tdcs_gui.data.scores.opening import holds_scores
from tdcs_gui.experiment.method_spec import MethodSpec
from tdcs_gui.project.project import load_project
from tdcs_gui.project.report import build_report
from tests.scores.literal import drawn_rows
from tests.support import ROOT, random_faces, write_faces

MEMORY_BYTES, SECONDS_PER_CASE = 4 << 30, 20
VALUES = [
    None,
    -1,
    0,
    1,
    10**9,
    10**30,
    1e308,
    float("nan"),
    "",
    "x",
    True,
    [],
    [[]],
    [0],
    {},
]
PIECES = [*',;"\n\r\t\0:=/.-x[] é', "..", "1e999", "nan", "9" * 30, "9" * 5000, "search", "0"]


def mutated_text(text, dice):
    for _ in range(dice.randint(1, 3)):
        at = dice.randrange(len(text) + 1)
        text = text[:at] + dice.choice(PIECES) + text[at + dice.randrange(4) :]
    return text


def mutate_tree(node, arrays, dice):
    while True:
        key = dice.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not (isinstance(node[key], dict | list) and node[key]) or dice.random() < 0.12:
            break
        node = node[key]
    if dice.random() < 0.2:
        del node[key]
    else:
        other = {"array": dice.choice(arrays)}
        if key == "array" and dice.random() < 0.7:
            node.update(other)
        else:
            node[key] = dice.choice([*VALUES, other])


def mutated_archive(sample, target, dice):
    """Damage the bytes, or damage a member and give it a correct checksum."""
    if dice.random() < 0.15:
        content = bytearray(sample.read_bytes())
        content[-dice.randrange(1, dice.choice([100, 3000, len(content)]))] ^= dice.randrange(
            1, 256
        )
        target.write_bytes(content)
        return target
    with zipfile.ZipFile(sample) as source:
        members = {name: source.read(name) for name in source.namelist()}
    if dice.random() < 0.2:
        name = dice.choice(list(members))
        content = members[name] = bytearray(members[name])
        content[dice.randrange(min(100, len(content)))] = dice.choice(b"09(,'O<\0")
    else:
        document = json.loads(members["document.json"])
        mutate_tree(document["content"], list(members)[1:], dice)
        members["document.json"] = json.dumps(document)
    with zipfile.ZipFile(target, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return target


def readers(folder):
    faces, samples = write_faces(folder / "faces", people=2, shots=2), ROOT / "tests" / "samples"
    collection, (images, labels) = open_collection([str(faces)]), random_faces(shape=(12, 12, 3))

    def project(dice):
        name = dice.choice(["project-v1", "all-methods-v1", "project-v2", "project-v2"])
        damaged = mutated_archive(samples / f"{name}.tdcs", folder / "x.tdcs", dice)
        for run in load_project(damaged).runs:
            build_report(run.outcome)
            run.outcome.to_json()

    def model(dice):
        load_model(
            mutated_archive(
                samples / f"model-v{dice.randint(1, 2)}.tdcsmodel", folder / "x.tdcsmodel", dice
            )
        ).identify(faces / "p1/1.png")

    def manifest(dice):
        text = "path,person,split,x0,y0,x1,y1,lx,ly,rx,ry\n"
        text += "p1/1.png,a,train,1,2,30,40,10,20,30,21\np2/1.png,b,test,1,2,30,40,9,9,20,9"
        (faces / "list.csv").write_text(mutated_text(text, dice), "utf-8")
        load_dataset(faces / "list.csv", crop=dice.choice(["head", "aligned"]), cache=False)

    def bare_list(dice):
        text = "".join(f"p{p}/{s}.png {p} 1 2 30 40\n" for p in (1, 2) for s in (1, 2))
        (faces / "list.txt").write_text(mutated_text(text, dice), "utf-8")
        load_dataset(faces / dice.choice(["list.txt", "."]), crop="head", cache=False)

    def landmarks(dice):
        text = "version: 1\nn_points: 3\n{\n10 20\n30 21\n20 35\n}"
        (faces / "p1/1.pts").write_text(mutated_text(text, dice), "utf-8")
        load_dataset(faces, person_rule="folder", crop="aligned", cache=False)

    def pixel_table(dice):
        rows = np.c_[labels, np.rint(255 * images[..., 0].reshape(len(images), -1))].astype(int)
        text = "\n".join(",".join(map(str, row)) for row in rows[::3])
        cut = dice.choice([20, 600, len(text)])
        (folder / "pixels.csv").write_text(mutated_text(text[:cut], dice) + text[cut:], "utf-8")
        load_dataset(folder / "pixels.csv", cache=False)

    def matrix(dice):
        def anything():
            shape = dice.choice([(), (0,), (30,), (30, 1), (30, 2), (30, 16), (16, 30), (30, 30)])
            shape = dice.choice(
                [shape, shape, (30, 12, 12), (12, 12, 30), (30, 4, 4, 3), (3, 0, 2)]
            )
            values = np.random.default_rng(dice.randrange(9)).integers(
                dice.choice([1, 2, 5, 256]), size=shape
            )
            kinds = [values, values, values / 0.7, values.astype(str), values * np.nan, values * 1j]
            return dice.choice(
                [*kinds, labels, images, {"a": values}, np.array([values, 1, "x"], object)]
            )

        names = [
            "X",
            "y",
            "fea",
            "gnd",
            "a",
            "set",
            "trainX",
            "testX",
            "testY",
            "trainIdx",
            "image_shape",
        ]
        savemat(
            folder / "x.mat", {name: anything() for name in dice.sample(names, dice.randint(1, 4))}
        )
        load_dataset(folder / "x.mat", cache=False)

    def paths(dice):
        words = [
            "s1",
            "s2",
            "Ann",
            "train",
            "test",
            "val",
            "01",
            "002",
            "day1",
            "IMG",
            "a",
            "(",
            "",
        ]

        def name():
            return dice.choice("_-. ").join(dice.choices(words, k=dice.randint(1, 3))) or "x"

        depth = dice.randrange(3)
        with zipfile.ZipFile(folder / "x.zip", "w") as archive:
            for _ in range(dice.randint(1, 30)):
                parts = [name() for _ in range(1 + max(0, depth - (dice.random() < 0.1)))]
                archive.write(faces / "p1/1.png", "/".join(parts) + ".png")
        open_collection([str(folder / "x.zip")])

    def boxes(dice):
        (folder / "lab001").write_text(mutated_text("2 3 30 40 s1\n", dice), "utf-8")
        read_box_files(folder, collection)

    def options(dice):
        texts = [
            "tdcs:dims=4x4x3,tol=0.1",
            "lda:pca=3..9..2,space=[1 0 0;0 1 -1]",
            "tisop:graph=knn,k=3/4",
            "tdcs-local:ridge=0.1,pixels=2",
            "rlda:ridge=0.1,dims=3",
        ]
        spec = MethodSpec.parse(mutated_text(dice.choice(texts), dice))
        spec.check(images.shape[1:])
        spec.first_estimator().fit(images, labels)

    return (
        project,
        model,
        manifest,
        bare_list,
        landmarks,
        pixel_table,
        matrix,
        paths,
        boxes,
        options,
    )


def score_readers(folder):
    rows = drawn_rows(people=3, strangers=1)

    def rate(path, impostor=""):
        holds_scores(path)
        scores = evaluate_scores(ScoreFile(path, impostor))
        json.dumps(scores.to_json(), allow_nan=False)
        build_report(scores)

    def score_table(dice):
        header, form = dice.choice(
            [
                ("", "{0} {1} {2} {3}"),
                ("", "{0} m {1} {2} {3}"),
                ("probe_key,probe_subject_id,bio_ref_subject_id,score\n", "{2},{1},{0},{3}"),
                ("label;distance\n", "{4:d};{3}"),
            ]
        )
        lines = [form.format(*row, row[0] == row[1]) for row in rows[: dice.choice([2, 7, 99])]]
        content = mutated_text(header + "\n".join(lines), dice).encode()
        if dice.random() < 0.2:
            content = gzip.compress(content)[: dice.choice([5, 40, None])]
        (folder / "scores").write_bytes(content)
        rate(folder / "scores")

    def score_lists(dice):
        for name, text in (
            ("a", "0.9\n0.8\n0.85"),
            ("b", dice.choice(["1 0.1\n2 0.3", "0,1\n0,2"])),
        ):
            (folder / name).write_text(mutated_text(text, dice), "utf-8")
        rate(folder / "a", folder / "b")

    def score_matrix(dice):
        def damaged(values):
            holes = np.where(values % 3, values, dice.choice([np.nan, np.inf, -1e308]))
            cut = values[: dice.randrange(3)]
            kinds = [
                holes,
                cut,
                values.T,
                values[None],
                values.astype(str),
                values > 0,
                values * 1j,
            ]
            return dice.choice([*kinds, 0 * values, *[values] * 12])

        probes, gallery = np.arange(6) // 2, np.arange(dice.choice([4, 6])) // 2
        same = probes[:, None] == gallery
        scores = 3 * same + np.random.default_rng(dice.randrange(9)).integers(4, size=same.shape)
        arrays = dice.choice(
            [
                {"scores": scores, "probe_ids": probes, "gallery_ids": gallery},
                {"distances": -scores, "labels": probes},
                {"scores": scores, "same": 1 * same},
                {"genuine": scores[same], "impostor": scores[~same]},
            ]
        )
        arrays = {name: damaged(values) for name, values in arrays.items()}
        np.savez(folder / "x.npz", **arrays)
        rate(folder / "x.npz")

    return score_table, score_lists, score_matrix


def main(cases):
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    warnings.simplefilter("ignore")
    failures = 0
    with tempfile.TemporaryDirectory() as name:
        for read in (*readers(Path(name)), *score_readers(Path(name))):
            for seed in range(cases):
                signal.alarm(SECONDS_PER_CASE)
                try:
                    with suppress(InputError):
                        read(random.Random(seed))
                except Exception as error:
                    failures += 1
                    print(f"{read.__name__}, seed {seed}: {error!r:.200}")
    return failures


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 1000) > 0)
