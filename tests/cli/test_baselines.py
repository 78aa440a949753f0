"""The classical baselines in runs, sweeps, projects and saved models."""

import shutil

import pytest
from numpy.testing import assert_array_equal

from tdcs_gui import Cancelled, Experiment, load_dataset, run_experiment, run_sweep
from tdcs_gui.api.datasets import collection_of
from tdcs_gui.data.protocols.plan import make_plan
from tdcs_gui.data.protocols.registry import Sampling
from tdcs_gui.experiment.method_spec import MethodSpec
from tdcs_gui.experiment.scorers import Training, scorer_of
from tdcs_gui.experiment.shown_steps import shown_steps
from tdcs_gui.experiment.variants import suited
from tdcs_gui.experiment.views.color import color_spaces
from tdcs_gui.project.history import Run
from tdcs_gui.project.project import Project, load_project, save_project
from tests.commands import named
from tests.plug_ins import installed  # noqa: F401 - a fixture
from tests.support import rates, write_faces

SMALL = "--size", "16x16"
LABELS = {
    "lbp": "LBP (gray)",
    "hog:space=tdcs": "HOG (T1–T3)",
    "stdcs": "STDCS",
    "crc": "CRC after PCA",
    "src:after=lda": "SRC after LDA (gray)",
    "crc:after=lda(pca=10,space=rgb),ridge=1": "CRC (ridge=1) after LDA (RGB, pca=10)",
    "crc:after=2dlda(space=yiq),space=tdcs": "CRC after 2D-LDA (T1–T3)",
    "crc:after=pca(dims=500)": "CRC after PCA (dims=23)",
    "crc:after=pca/lda": "CRC (after=pca/lda)",
    "crc:after=lda(space=[1 0 0; 0 1 -1]) as Mine (2)": "Mine (2)",
}


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    """Thirty people to train on. Two more, p31 and p32, lie beside their folder."""
    folder = write_faces(
        tmp_path_factory.mktemp("people") / "known", people=32, shots=4, noise=0.02
    )
    for name in ("p31", "p32"):
        shutil.move(folder / name, folder.parent / name)
    return folder


def saved_run(faces, methods, path):
    spec = Experiment(faces, methods, (16, 16))
    collection, run = collection_of(spec), run_experiment(spec)
    save_project(Project(collection, spec, [Run(1, "2027-01-02T12:00:00", collection, run)]), path)
    return run


def test_a_project_reopens_with_its_labels_and_repeats_its_rates(faces, tmp_path, tdcs):
    path = tmp_path / "work.tdcs"
    before = saved_run(faces, list(LABELS), path).to_json()["results"]
    assert [result["label"] for result in before] == list(LABELS.values())
    assert [result["space"] for result in before[3:7]] == ["rgb", "gray", "rgb", "tdcs"]
    assert load_project(path).runs[0].outcome.to_json()["results"] == before
    assert rates(tdcs.json("run", path)["results"]) == rates(before)


@pytest.mark.parametrize("method", ["lbp", "hog:space=rgb", "stdcs", "crc", "src:after=tdcs"])
def test_a_saved_model_identifies_verifies_and_enrols(method, people, tmp_path, tdcs):
    model, new, other = tmp_path / "m.tdcsmodel", people.parent / "p31", people.parent / "p32"
    tdcs("train", people, model, "-m", method, "--split", "first:3", *SMALL)
    photos = people / "p3/4.png", new / "1.png"
    (known,), (stranger,) = (p["faces"] for p in tdcs.json("identify", model, *photos)["photos"])
    assert known["person"] == "p3"
    assert stranger["matches"][0]["score"] > 1.5 * known["matches"][0]["score"]
    assert tdcs.json("verify", model, new / "1.png", new / "2.png")["same"]
    assert not tdcs.json("verify", model, new / "1.png", other / "1.png")["same"]
    tdcs("enrol", model, "New", new / "2.png", new / "3.png")
    assert named(tdcs.json("identify", model, *photos)) == ["p3", "New"]


def test_a_classifier_says_what_its_roc_counts(faces, tdcs):
    (result,) = tdcs.json("run", faces, "-m", "src", *SMALL)["results"]
    assert any("once for each of their gallery images" in note for note in result["notes"])


@pytest.mark.parametrize("subspace", ["tdcs(space=yiq)", "2dlda(space=cid)"])
def test_the_subspaces_convergence_and_colours_show(faces, subspace):
    alone, watched = subspace.replace("(", ":").rstrip(")"), []
    spec = Experiment(faces, [alone, f"crc:after={subspace}"], (16, 16))
    run = run_experiment(spec, on_step=lambda *step: watched.append(step))
    own, after = (shown_steps(result.model) for result in run.results)
    assert len(watched) == 2 * len(own) > 0
    for first, second in zip(own, after, strict=True):
        assert (first.value, first.letter, first.kept) == (second.value, second.letter, second.kept)
        assert_array_equal(first.color_matrix, second.color_matrix)
    _, shared = color_spaces(run)
    assert len(shared.results) == 2


def test_a_search_among_subspaces_names_its_choice(faces, tdcs):
    method = "crc:after=pca(dims=1/20,space=yiq)/lda(pca=1)"
    (result,) = tdcs.json("run", faces, "-m", method, *SMALL)["results"]
    assert result["chosen"] == ["after=pca(dims=20,space=yiq)"]
    chosen = MethodSpec.parse(method).with_choice(result["chosen"][0])
    assert chosen.first_estimator().after.get_params() == {"dims": 20, "space": "yiq"}


def test_a_sweep_over_the_subspace_equals_separate_runs(faces):
    over = ["after=pca(dims=3..6..3)/pca(dims=500)"]
    sweep = run_sweep(Experiment(faces, ["crc"], (16, 16), over=over, measure="eer"))
    subspaces = sweep.axes[0].values
    assert subspaces == ["pca(dims=3)", "pca(dims=6)", "pca(dims=500)"]
    run = run_experiment(Experiment(faces, [f"crc:after={s}" for s in subspaces[:2]], (16, 16)))
    assert sweep.means()[0, :2] == pytest.approx([result.eer for result in run.results])
    assert any("dims=500 is more than the 23" in note for note in sweep.notes)


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        ("crc:after=nothing", "no method “nothing”"),
        ("crc:after=src", "src is none"),
        ("crc:after=lda(pca=10", "is no method such as lda"),
        ("crc:after=lda(k=3)", "lda has no option “k”"),
        ("crc:after=lda(pca=x)", "CRC: LDA: pca must be"),
        ("crc:after=pca(dims=search)", "List sizes"),
        ("src:after=tdcs(dims=40x40)", "larger than"),
    ],
)
def test_a_faulty_subspace_names_its_cause(faces, tdcs, method, cause):
    assert cause in tdcs.error("run", faces, "-m", method)


def test_a_classifier_after_a_colour_method_sits_out_gray_data():
    spec = Experiment(":demo", ["crc:after=tdcs", "crc"])
    assert list(suited(spec, color=False).methods) == ["crc"]


def test_scoring_can_be_cancelled_between_a_few_probes(people):
    dataset, checks = load_dataset(people, (16, 16)), []
    split = make_plan([dataset], Sampling()).trials[0][0]
    scorer = scorer_of(MethodSpec.parse("src").first_estimator(), "euclidean")
    scorer.fit(Training(dataset, split.fit), None)

    def cancel_at_the_fourth():
        checks.append(None)
        if len(checks) == 4:
            raise Cancelled

    scores = scorer.scores(dataset, split, cancel_at_the_fourth)
    with pytest.raises(Cancelled):
        next(scores.blocks())


def test_a_project_opens_without_the_plug_in_that_a_classifier_came_after(
    faces,
    tmp_path,
    installed,  # noqa: F811
):
    saved_run(faces, ["crc:after=centred", "pca"], tmp_path / "work.tdcs")
    assert len(load_project(tmp_path / "work.tdcs").runs) == 1
    del installed["centred"]
    project = load_project(tmp_path / "work.tdcs")
    assert (len(project.runs), project.settings.methods) == (0, ("pca",))
