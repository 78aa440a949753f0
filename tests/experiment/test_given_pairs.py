"""`--split pairs:FILE`, on lists as people save them."""

import numpy as np
import pytest

from tdcs_gui import Experiment, load_dataset, run_experiment
from tdcs_gui.api.datasets import open_data
from tdcs_gui.data.images.decoding import EncodedPicture
from tdcs_gui.data.protocols.registry import Sampling
from tests.support import rates, write_faces

PEOPLE, FOLDS = 12, 3


def name(person, shot):
    return f"P_{person}/P_{person}_{shot:04}.png"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_faces(tmp_path_factory.mktemp("lfw") / "images", name, PEOPLE, 7, noise=0.45)


def listed():
    """Each fold has four people of its own, 16 pairs of one and 16 of two. No pair has shot 7."""
    for fold in range(FOLDS):
        people = [4 * fold + n for n in (1, 2, 3, 4)]
        for others in (people, np.roll(people, 1)):
            for first, second in zip(people, others, strict=True):
                for shots in ((1, 2), (3, 4), (5, 6), (2, 5)):
                    yield fold + 1, (first, shots[0]), (second, shots[1])


def lfw_lines(pairs):
    for _, (first, one), (second, other) in pairs:
        yield f"P_{first}\t{one}\t" + f"P_{second}\t" * int(first != second) + str(other)


def table(row, *head):
    rows = (row(name(*a), name(*b), a[0] == b[0], fold) for fold, a, b in listed())
    return "\n".join([*head, *rows]) + "\n"


LFW = "\n".join([f"{FOLDS}\t16", *lfw_lines(listed())]) + "\n"


@pytest.fixture
def run(tdcs, folder, tmp_path):
    def with_list(text, *options, file="My Pairs.txt", command=tdcs.json):
        (tmp_path / file).write_text(text, "utf-8")
        methods = options or ("-m", "raw", "-m", "pca")
        return command("run", folder, "--split", f"pairs:{tmp_path / file}", *methods)

    return with_list


def test_accuracy_is_each_folds_at_the_best_threshold_of_the_others(run, folder):
    faces = load_dataset(folder)
    image = dict(zip(faces.paths, faces.images.astype(float), strict=True))
    folds, same, scores = np.array(
        [
            (f, a[0] == b[0], np.linalg.norm(image[name(*a)] - image[name(*b)]))
            for f, a, b in listed()
        ]
    ).T
    expected = []
    for fold in range(1, FOLDS + 1):
        others, own = folds != fold, folds == fold
        ordered = np.unique(scores[others])
        candidates = (ordered[1:] + ordered[:-1]) / 2
        right = [np.mean((scores[others] <= at) == same[others]) for at in candidates]
        best = candidates[right == max(right)]
        expected.append(np.mean((scores[own] <= best[len(best) // 2]) == same[own]))
    result = run(LFW)["results"][0]
    assert 0.6 < result["accuracy"] == pytest.approx(np.mean(expected))
    assert result["per_split"]["accuracy"] == pytest.approx(expected)
    assert result["rank1"] is None


FORMS = {
    "no heading": LFW.partition("\n")[2],
    "commas, as on Kaggle": "name,imagenum1,imagenum2,\n"
    + LFW.partition("\n")[2].replace("\t", ","),
    "spaces and blank lines": LFW.replace("\t", " ").replace("\n", "\r\n\r\n"),
    "words": table(lambda a, b, same, _: f"{a},{b},{'same' if same else 'different'}"),
    "a header": table(lambda a, b, same, _: f"{a},{b},{int(same)}", "image1,image2,same"),
    "a title, semicolons and folds": table(
        lambda a, b, same, fold: f"{fold};{a};{b};{str(same).upper()}",
        "My pairs;;;",
        "",
        "Fold;A;B;Label",
    ),
    "the verdict first": table(lambda a, b, same, _: f"{1 if same else -1} {a} {b}"),
    "1 for different": table(lambda a, b, same, _: f"{a},{b},{int(not same)}", "a,b,is_different"),
    "another machine's paths": table(
        lambda a, b, same, _: (
            f"C:/data/{a.upper()},./{b},{'Match' if same else 'non-match'}".replace("/", "\\")
        )
    ),
    "bare names": table(lambda a, b, same, _: f"{a.split('/')[1]}\t{b.split('/')[1]}\t{same}"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_list_gives_the_same_rates(run, form):
    assert rates(run(FORMS[form])["results"]) == rates(run(LFW)["results"])


def test_only_the_listed_images_are_read(run, monkeypatch):
    decoded, load = set(), EncodedPicture.load
    monkeypatch.setattr(
        EncodedPicture, "load", lambda own, *scale: decoded.add(own.digest) or load(own, *scale)
    )
    assert run(LFW, "-m", "raw")["dataset"]["images"] == len(decoded) == 72


def test_a_list_may_lie_among_the_images(tdcs, tmp_path):
    write_faces(tmp_path, name, PEOPLE, 6)
    rows = table(lambda a, b, same, fold: f"{a},{b},{same},{fold}", "a,b,same,fold").splitlines()
    (tmp_path / "pairs.csv").write_text("\n".join(rows[:1] + rows[1::4] + rows[2::16]))
    found = tdcs.json("run", tmp_path, "-m", "raw", "--split", f"pairs:{tmp_path / 'pairs.csv'}")
    assert len(found["results"][0]["per_split"]["accuracy"]) == FOLDS


def test_no_image_both_trains_and_is_scored_or_sets_the_threshold(folder, tmp_path):
    random = np.random.default_rng(0)
    images = random.integers(1, [PEOPLE + 1, 8, PEOPLE + 1, 8], (60, 4))
    images[::2, 2] = images[::2, 0]
    rows = {f"{name(a, b)},{name(c, d)},{int(a == c)}" for a, b, c, d in images if (a, b) != (c, d)}
    (tmp_path / "pairs.csv").write_text("\n".join(sorted(rows)))
    spec = Experiment(folder, split=f"pairs:{tmp_path / 'pairs.csv'}")
    plan = open_data(spec).plan(Sampling.parse(spec.split))
    splits = [split for (split,) in plan.trials]
    assert sum(len(split.pairs) for split in splits) == len(rows)
    assert "has no folds" in plan.notes[0]
    for split in splits:
        assert len(split.fit)
        assert not np.isin(split.fit, np.r_[split.pairs, split.calibration_pairs]).any()
        assert not {*map(tuple, split.pairs)} & {*map(tuple, split.calibration_pairs)}


def test_the_development_files_are_one_fold_to_train_and_one_to_test(run, tmp_path):
    train, test = ([pair for pair in listed() if (pair[0] < 3) == side] for side in (True, False))
    train.sort(key=lambda pair: pair[1][0] != pair[2][0])
    (tmp_path / "pairsDevTrain.txt").write_text("\n".join(["32", *lfw_lines(train)]))
    found = run("\n".join(["16", *lfw_lines(test)]), file="pairsDevTest.txt")
    assert (
        found["results"][0]["per_split"]["accuracy"]
        == run(LFW)["results"][0]["per_split"]["accuracy"][2:]
    )
    assert "pairsDevTrain.txt and pairsDevTest.txt" in found["notes"][0]


def test_the_list_tells_the_people_where_the_names_do_not(run):
    unnamed = run(LFW, "-m", "raw", "--person-rule", "whole-name")
    assert "People are taken from the list alone" in " ".join(unnamed["reading"])
    assert unnamed["results"][0]["accuracy"] == run(LFW)["results"][0]["accuracy"]


def test_a_pair_with_an_unusable_image_is_counted_aloud(tdcs, tmp_path):
    folder = write_faces(tmp_path / "images", name, PEOPLE, 6)
    (folder / name(1, 1)).write_bytes(b"")
    (tmp_path / "pairs.txt").write_text(LFW)
    printed = tdcs("run", folder, "-m", "raw", "--split", f"pairs:{tmp_path / 'pairs.txt'}")
    assert "2 of 96 pairs are not scored" in printed.err


def test_a_list_that_leaves_nothing_to_learn_from_suits_only_methods_that_learn_nothing(run, tdcs):
    every = [(person, shot) for person in (1, 2, 3) for shot in (1, 2, 3)]
    text = "".join(
        f"{name(*a)},{name(*b)},{int(a[0] == b[0])}\n" for a in every for b in every if a != b
    )
    assert run(text, "-m", "raw")["results"][0]["accuracy"] > 0.5
    assert "LDA has none to learn from" in run(text, "-m", "lda", command=tdcs.error)


FAULTS = {
    "line 2: “P_99_0001” is not in images": LFW.replace("P_1\t1\t2", "P_99\t1\t2"),
    "has 95 pairs, but its heading states 96": LFW.rstrip().rpartition("\n")[0],
    "line 3: “P_1, three, 4” is no pair": LFW.replace("P_1\t3\t4", "P_1\tthree\t4"),
    "maybe” is no pair": FORMS["words"] + f"{name(1, 1)},{name(1, 3)},maybe",
    "other pairs join them": FORMS["words"] + f"{name(1, 1)},{name(1, 5)},different",
    "the opposite of what": table(lambda a, b, same, _: f"{a},{b},{int(not same)}"),
    "what its column 4 holds": table(lambda a, b, same, fold: f"{a},{b},{same},{fold + 1}"),
    "pairs of one person and pairs of two": "\n".join(LFW.splitlines()[1:17]),
    "is no list of pairs": "Dear reviewer,\nthank you.",
    "no list of pairs": "",
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_faulty_list_is_refused_with_its_cause(run, tdcs, cause):
    assert cause in run(FAULTS[cause], "-m", "raw", command=tdcs.error)


def test_a_sweep_over_pairs_measures_the_eer(tdcs, folder, tmp_path):
    (tmp_path / "pairs.txt").write_text(LFW)
    split = f"pairs:{tmp_path / 'pairs.txt'}"
    swept = tdcs.json("sweep", folder, "-m", "raw", "--split", split, "--over", "noise=0/200")
    clean, noisy = swept["results"][0]["eer"]
    assert clean == pytest.approx(
        run_experiment(Experiment(folder, ["raw"], split=split)).results[0].eer
    )
    assert noisy > clean


def test_the_network_judges_lfws_pairs(tdcs, real, yunet, resnet, tmp_path):
    """A sixtieth of each fold; the benchmark scores them all."""
    lines = (real / "lfw/pairs.txt").read_text().splitlines()
    (tmp_path / "pairs.txt").write_text("\n".join(["4\t5", *lines[1::60]]))
    files = "--detector-model", yunet, "--network", resnet
    found = tdcs.json(
        "run", real / "lfw", "-m", "deep", "--split", f"pairs:{tmp_path / 'pairs.txt'}", *files
    )
    assert found["results"][0]["accuracy"] >= 0.9
