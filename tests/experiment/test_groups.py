"""Rates by an attribute, and splits along one."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import binomtest

from tdcs_gui import Experiment, load_dataset, run_experiment
from tdcs_gui.core.metrics.groups import GroupCounts
from tdcs_gui.data.protocols.hold_out import Groups
from tests.support import write_faces

POSES = "frontal", "Frontal", "frontal", "frontal", "left", "left", "up/down", "up/down"


@pytest.fixture(scope="module")
def manifest(tmp_path_factory):
    folder = write_faces(tmp_path_factory.mktemp("groups"), people=12, noise=0.4)
    rows = [
        f"p{person}/{shot}.png,p{person},{POSES[shot - 1]},{'AB'[person % 2]}"
        for person in range(1, 13)
        for shot in range(1, 9)
    ]
    (folder / "list.csv").write_text("\n".join(["path,person,pose,site", *rows]))
    return folder / "list.csv"


@pytest.mark.parametrize(("by", "is_of_people"), [("pose", False), ("site", True)])
def test_each_groups_counts_are_those_at_the_shared_threshold(manifest, by, is_of_people):
    run = run_experiment(Experiment(manifest, ["raw"], split="first:3", by=by.upper()))
    faces, split = load_dataset(manifest), run.first_split
    values = np.array([dict(s.attributes)[by].lower() for s in faces.samples])
    rows = faces.images.reshape(len(values), -1)
    scores = cdist(rows[split.probes], rows[split.gallery])
    same = faces.labels[split.probes, None] == faces.labels[split.gallery]
    accepted = scores < np.sort(scores[~same])[int(0.01 * (~same).sum())]
    hits = same[np.arange(len(same)), scores.argmin(axis=1)]
    groups = run.to_json()["results"][0]["groups"]
    assert [group["value"].lower() for group in groups] == sorted(set(values))
    for group in groups:
        own = values[split.probes] == group["value"].lower()
        rivals = ~same & ((values[split.gallery] == group["value"].lower()) | (not is_of_people))
        expected = {
            "rank1": hits[own],
            "frr": ~accepted[own][same[own]],
            "far": accepted[own][rivals[own]],
        }
        assert group["tests"] == own.sum()
        for rate, outcomes in expected.items():
            assert (group[rate]["events"], group[rate]["cases"]) == (outcomes.sum(), len(outcomes))
            assert group[rate]["low"] <= outcomes.mean() <= group[rate]["high"]


def rank1_counts(hits, probes):
    counts = np.zeros((len(hits), 7), int)
    counts[:, 0], counts[:, 1], counts[:, 2] = probes, hits, probes
    return GroupCounts(cells=np.c_[np.zeros(len(hits), int), np.arange(len(hits))], counts=counts)


def test_an_interval_covers_the_true_rate_although_people_differ():
    random, covered, naive = np.random.default_rng(0), [], []
    for _ in range(300):
        hits = random.binomial(20, random.beta(1.6, 0.4, 25))
        own = rank1_counts(hits, 20).estimate(0, "rank1")
        covered.append(own.low <= 0.8 <= own.high)
        low, high = binomtest(hits.sum(), 500).proportion_ci(method="wilson")
        naive.append(low <= 0.8 <= high)
    assert np.mean(naive) < 0.7
    assert 0.92 <= np.mean(covered) <= 0.99


def test_testing_the_same_images_again_does_not_narrow_an_interval():
    once, often = (rank1_counts([5 * n] * 8, 5 * n).estimate(0, "rank1", n) for n in (1, 10))
    assert often.low == pytest.approx(once.low)


@pytest.mark.parametrize(
    ("split", "tested"),
    [
        ("groups:pose=frontal/left", {"left"}),
        ("Groups: Pose = FRONTAL", {"left", "up/down"}),
        (str(Groups.of("pose", ["frontal"], ["up/down"])), {"up/down"}),
    ],
)
def test_some_values_train_and_others_are_tested(manifest, split, tested):
    first = run_experiment(Experiment(manifest, ["pca"], split=split)).first_split
    poses = np.array([dict(s.attributes)["pose"].lower() for s in load_dataset(manifest).samples])
    assert (set(poses[first.fit]), len(first.fit), set(poses[first.probes])) == (
        {"frontal"},
        48,
        tested,
    )


def test_groups_of_other_people_are_enrolled_among_themselves(tdcs, manifest):
    found = tdcs.json("run", manifest, "-m", "raw", "--split", "groups:site=A/B")
    assert "show different people" in found["notes"][0]
    split = run_experiment(Experiment(manifest, ["raw"], split="groups:site=A/B")).first_split
    assert (len(split.fit), len(split.gallery), len(split.probes)) == (48, 24, 24)


@pytest.mark.parametrize(
    ("pattern", "by"),
    [
        ("p{person}/session{session}/{shot}.png", "folder2"),
        ("p{person}/session{session}_{shot}.png", "name1"),
    ],
)
def test_attributes_come_from_folders_and_file_names(tdcs, tmp_path, pattern, by):
    write_faces(
        tmp_path, lambda person, shot: pattern.format(person=person, shot=shot, session=shot % 2)
    )
    groups = tdcs.json("run", tmp_path, "-m", "raw", "--split", "loo", "--by", by)["results"][0][
        "groups"
    ]
    assert [(group["value"], group["tests"]) for group in groups] == [
        ("session0", 24),
        ("session1", 24),
    ]


def test_the_report_and_the_terminal_have_the_groups(tdcs, manifest, tmp_path):
    printed = tdcs("run", manifest, "-m", "pca", "--by", "site", "--export", tmp_path / "all")
    assert "Impostors come from the same group" in printed.out
    assert "False reject rate by site" in (tmp_path / "all/report.html").read_text("utf-8")
    points = next(tmp_path.glob("all/figure-*false-reject*.csv")).read_text("utf-8").splitlines()
    assert [line.split(",")[1] for line in points[1:]] == [*"AAABBB"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--by", "age"), "These images have: pose, site"),
        (("--split", "groups:pose=side/left"), "There are: frontal, left, up/down"),
        (("--split", "groups:pose=left/left"), "both training and test"),
        (("--split", "groups:pose"), "groups:NAME=TRAIN/TEST"),
    ],
)
def test_an_unknown_attribute_or_value_is_refused(tdcs, manifest, options, cause):
    assert cause in tdcs.error("run", manifest, *options)
