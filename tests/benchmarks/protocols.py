"""Robustness sweeps, pairs, the open set, groups and questions, through each interface."""

import json
from dataclasses import replace
from functools import partial

import numpy as np
from PIL import Image
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline

from tdcs_gui import Experiment, ask, run_experiment, run_sweep
from tdcs_gui.data.images.cache import clear_cache
from tdcs_gui.gui.app import create_application
from tdcs_gui.gui.main_window import MainWindow
from tests.benchmarks.datasets import like_lfw
from tests.benchmarks.interfaces import command
from tests.benchmarks.timing import DATA, GEORGIA, duration, report, timed
from tests.benchmarks.window import Probe, open_dataset

WIDTHS = 6, 8, 10, 12, 16, 20, 24, 32
OVER = f"resolution={'/'.join(map(str, WIDTHS))}"
LFW = DATA / "lfw"
PAIRS = f"pairs:{LFW / 'pairs.txt'}"


def rows_of(images):
    return np.array([image.resize((32, 32)).convert("L") for image in images], "f").reshape(
        len(images), -1
    )


def plain_lda(rows, people):
    return make_pipeline(PCA(100, svd_solver="full"), LinearDiscriminantAnalysis()).fit(
        rows, people
    )


def plain_sweep():
    """What a researcher would write: one fit, and the test images shrunk for each level."""
    images = np.fromiter(map(Image.open, sorted(GEORGIA.glob("*.jpg"))), object)
    people, train = np.arange(750) // 15, np.arange(750) % 15 < 8
    lda = plain_lda(rows := rows_of(images[train]), people[train])
    gallery, rates = lda.transform(rows), []
    for width in WIDTHS:
        small = [i.resize((width, round(i.height * width / i.width))) for i in images[~train]]
        nearest = cdist(lda.transform(rows_of(small)), gallery).argmin(axis=1)
        rates.append(np.mean(people[train][nearest] == people[~train]))
    return rates


def plain_pairs():
    lines = [line.split() for line in (LFW / "pairs.txt").read_text().splitlines()[1:]]
    sides = [(n[:2], n[::2]) if len(n) == 3 else (n[:2], n[2:]) for n in lines]
    names, pairs = np.unique(
        [[f"{n}/{n}_{int(k):04}.jpg" for n, k in own] for own in sides], return_inverse=True
    )
    rows, pairs = (
        rows_of([Image.open(LFW / "images" / name) for name in names]),
        pairs.reshape(-1, 2),
    )
    people, folds, rates = (
        np.array([name.split("/")[0] for name in names]),
        np.arange(len(pairs)) // 600,
        [],
    )
    for fold in range(4):
        train, own = np.unique(pairs[folds != fold]), folds == fold
        features = plain_lda(rows[train], people[train]).transform(rows)
        scores = np.linalg.norm(np.subtract(*features[pairs.T]), axis=1)
        right = (scores <= scores[~own, None]) == np.equal(*people[pairs.T])
        rates.append(right[right[:, ~own].sum(axis=1).argmax(), own].mean())
    return np.mean(rates)


def cold(job):
    return timed(job, 6, before=clear_cache)


def robustness():
    spec = Experiment(GEORGIA, ["lda:pca=100"], crops=["none"])
    ours, sweep = cold(lambda: run_sweep(replace(spec, over=[OVER])))
    peer, rates = timed(plain_sweep, 6)
    gap = f"rank-1 within {100 * np.abs(sweep.means()[0] - rates).max():.1f} points"
    report("8 widths, LDA, cold cache", ours, "a Pillow and scikit-learn loop", peer, 2, gap)
    for methods in (["tdcs", "cid", "lda", "2dlda"], ["tdcs-local"]):
        own = replace(spec, methods=methods)
        ours, _ = cold(lambda own=own: run_sweep(replace(own, over=[OVER])))
        apart, _ = cold(
            lambda own=own: [
                run_experiment(replace(own, degrade=[f"resolution={w}"])) for w in WIDTHS
            ]
        )
        report(f"8 widths, {', '.join(methods)}", ours, "eight runs", apart, 3)
    seconds, printed = command("-m", "tdcs_gui.cli", "sweep", GEORGIA, "--over", OVER, "--json")
    print(f"  tdcs sweep, {len(json.loads(printed)['results'])} methods: {duration(seconds)}")


def protocols():
    ours, run = cold(
        lambda: run_experiment(Experiment(LFW, ["lda:pca=100"], split=PAIRS, crops=["none"]))
    )
    peer, accuracy = timed(plain_pairs, 6)
    agreement = f"accuracy {run.results[0].accuracy:.1%} and {accuracy:.1%}"
    report("LFW's 2,400 pairs, LDA, cold cache", ours, "a scikit-learn script", peer, 2, agreement)
    for title, job in {
        "Open set, four methods": lambda: run_experiment(Experiment(GEORGIA, split="open:15")),
        "By shot, four methods": lambda: run_experiment(Experiment(GEORGIA, by="name2")),
        "Does colour help here?": lambda: ask("colour", Experiment(GEORGIA)),
    }.items():
        print(f"  {title}: {duration(timed(job, 4)[0])}", flush=True)
    large = Experiment(like_lfw(), ["2dlda"], crops=["none"])
    run_experiment(large)
    changes = {"closed": {}, "open": {"split": "open:1000"}, "blurred": {"degrade": ["blur=3"]}}
    for title, change in changes.items():
        seconds, _ = timed(partial(run_experiment, replace(large, **change)))
        print(f"  13,000 files, {title}: {duration(seconds)}", flush=True)


def in_the_window():
    _application = create_application()
    (window := MainWindow()).show()
    probe, session, runs = Probe(window), window.workspace.session, window.workspace.runs
    probe.until(window.warm_up, lambda elapsed: elapsed > 5)
    open_dataset(probe, "Georgia Tech", GEORGIA)
    for view, title, action in (
        ("Sweep", "8 widths, four methods", lambda: runs.sweep([OVER], "rank1")),
        ("Groups", "By shot", lambda: (session.configure(by="name2"), runs.train())),
        ("Questions", "Does colour help here?", lambda: runs.ask("colour", "tdcs-local")),
        ("Questions", "Is it the face?", lambda: runs.ask("face")),
    ):
        probe.until(lambda own=view: window.pages.show_view(own), lambda elapsed: elapsed > 0.5)
        probe.measure(f"Window: {title}", action)
    window.workspace.close()


def main():
    robustness()
    protocols()
    in_the_window()
