"""Score files as bob, PyEER and spreadsheets write them."""

import bz2
import gzip
import tarfile
import zipfile

import pytest
from pytest import approx

from tdcs_gui import InputError, ScoreFile, evaluate_scores
from tdcs_gui.data.scores.opening import holds_scores
from tests.scores import literal
from tests.scores.literal import written

ROWS = literal.drawn_rows()
GENUINE, IMPOSTOR = literal.sides(ROWS)
BOB = (
    "probe_template_id,probe_subject_id,probe_gender,bio_ref_subject_id,bio_ref_template_id,score\n"
)


def rated(*files):
    (result,) = evaluate_scores(*files).results
    return result.to_json()


@pytest.mark.parametrize(
    ("names", "auc", "rank1"),
    [
        (["bob/dev-4col.txt"], 0.980404, None),
        (["bob/dev-5col.txt"], 0.980404, None),
        (["bob/scores-cmc-4col.txt"], 0.976005, 0.76),
        (["pyeer/exp1_false.txt", "pyeer/exp1_true.txt"], 0.965005, None),
    ],
)
def test_the_files_of_bob_and_pyeer_give_their_known_rates(real, tdcs, names, auc, rank1):
    (result,) = tdcs.json("scores", *(real / "scores" / name for name in names))["results"]
    assert (result["auc"], result["rank1"]) == (approx(auc, abs=1e-6), rank1)


@pytest.mark.parametrize(
    ("form", "header"),
    [
        ("{0} {1} {2} {3}", ""),
        ("{0} model_{0} {1} {2} {3}", ""),
        ("{0}  {1}\t{2}   {3}\r\n", "\ufeff# claimed real probe score\n"),
        ("{2},{1},f,{0},{0}_t,{3}", BOB),
        ('"{2}","{1}","f, m","{0}","{0}_t",{3}', BOB),
        ("{1},{2},{0},{3}", "probe_reference_id,probe_key,bio_ref_reference_id,score\n"),
        ("{3};Dr {0};Dr {1};{2};", "Scores of May;;;;\n;;;;\nScore;Claimed ID;Real ID;Probe;\n"),
    ],
)
def test_each_form_of_table_gives_the_same_rates_and_ranks(tmp_path, form, header):
    path = written(tmp_path / "scores-dev", ROWS, form, header)
    result = rated(path)
    assert result["auc"] == approx(literal.auc(ROWS))
    assert result["cmc"] == approx([literal.identified(ROWS, rank) for rank in range(1, 6)])
    assert holds_scores(path)


@pytest.mark.parametrize(
    ("form", "labels", "header"),
    [
        ("{0} {1}", ("-1", "1"), ""),
        ("{1},{0}", ("0", "1"), "score,label\n"),
        ("a b {1} {0}", ("nontarget", "target"), ""),
        ("{0} a.jpg b.jpg {1}", ("0", "1"), ""),
    ],
)
def test_a_column_of_labels_tells_the_genuine_scores(tmp_path, form, labels, header):
    rows = [(labels[claimed == real], score) for claimed, real, _, score in ROWS]
    assert rated(written(tmp_path / "s.csv", rows, form, header))["auc"] == approx(
        literal.auc(ROWS)
    )


@pytest.mark.parametrize(
    "text_of",
    [
        lambda scores: "\r\n".join(map(str, scores)),
        lambda scores: "".join(f"a{n} b{n} {score}\n" for n, score in enumerate(scores)),
        lambda scores: "\n".join(map(str, scores)).replace(".", ","),
        lambda scores: ",0\n" + "".join(f"{n},{score}\n" for n, score in enumerate(scores)),
        lambda scores: "   ".join(f"{score:e}" for score in scores),
    ],
)
def test_each_form_of_list_gives_the_same_rates(tmp_path, tdcs, text_of):
    (tmp_path / "a").write_text(text_of(GENUINE))
    (tmp_path / "b").write_text(text_of(IMPOSTOR))
    found = tdcs.json("scores", "--genuine", tmp_path / "a", "--impostor", tmp_path / "b")
    assert found["results"][0]["auc"] == approx(literal.auc(ROWS))


def test_packed_files_are_read_whatever_their_names(tmp_path):
    plain = written(tmp_path / "plain", ROWS)
    (tmp_path / "a").write_bytes(gzip.compress(plain.read_bytes()))
    (tmp_path / "b").write_bytes(bz2.compress(plain.read_text().encode("utf-16")))
    with (
        tarfile.open(tmp_path / "c", "w:gz") as tar,
        zipfile.ZipFile(tmp_path / "d", "w") as zipped,
    ):
        tar.add(plain, "scores/dev")
        zipped.write(plain, "dev")
    results = evaluate_scores(*(tmp_path / name for name in "abcd")).results
    assert [r.to_json()["auc"] for r in results] == approx([literal.auc(ROWS)] * 4)


def test_a_list_finds_its_other_half_by_name(tmp_path):
    for system in ("old", "new"):
        written(tmp_path / f"{system}_genuine.txt", zip(GENUINE), "{}")
        written(tmp_path / f"{system}_impostor.txt", zip(IMPOSTOR), "{}")
    (result,) = evaluate_scores(tmp_path / "new_impostor.txt").results
    assert (result.label, result.file.title) == ("new", "new_genuine.txt and new_impostor.txt")


def test_a_list_alone_asks_for_both(tmp_path, tdcs):
    assert "--genuine" in tdcs.error("scores", written(tmp_path / "a.txt", zip(GENUINE), "{}"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("s1 s1 p oops", "“oops” is no number"),
        ("s1 s1 0.5", "3 cells"),
        ("s1 1 1 p 0.5", "5 cells"),
    ],
)
def test_a_bad_row_far_into_the_file_is_named_by_its_line(tmp_path, line, cause):
    path = written(tmp_path / "s.txt", ROWS * 100, header="# scores\n\n")
    path.write_text(f"{path.read_text()}{line}\n")
    with pytest.raises(InputError, match=f"line 10003: .*{cause}"):
        evaluate_scores(path)


def test_a_comma_that_may_be_decimal_is_not_guessed(tmp_path):
    (tmp_path / "a").write_text("12,5\n12,75\n13,5\n")
    with pytest.raises(InputError, match="one number or two"):
        evaluate_scores(ScoreFile(tmp_path / "a", written(tmp_path / "b", zip(IMPOSTOR), "{}")))


@pytest.mark.parametrize(
    "text",
    [
        "p1/1.png 1 2 30 40.5\np2/1.png 1 2 30 40.5\n",
        "path,person,score\np1/1.png,1,0.9\np2/1.png,0,0.8\n",
        "1 1 3\n2 1 4\n3 2 1\n",
        "ann 1.png 23.5\nann 2.png 24.5\n",
        "path,label\n1.png,1\n2.png,0\n",
        "person," + ",".join(map(str, range(20))) + "\n1" + ",0.5" * 20 + "\n0" + ",0.7" * 20,
    ],
)
def test_a_list_of_images_or_features_is_not_taken_for_scores(tmp_path, text):
    (tmp_path / "list.csv").write_text(text)
    assert not holds_scores(tmp_path / "list.csv")
