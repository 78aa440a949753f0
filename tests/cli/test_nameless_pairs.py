"""Pairs of files whose names tell nobody."""

from hashlib import sha256

from tests.support import write_faces


def name(person, shot):
    return sha256(bytes([person, shot])).hexdigest()[:8] + ".png"


def test_a_list_of_pairs_tells_the_people_of_a_flat_folder(tmp_path, tdcs):
    folder = write_faces(tmp_path / "flat", name, people=8, shots=4, noise=0.05)
    pairs = [(p, q, shot) for p in range(1, 8) for q in (p, p + 1) for shot in (2, 3, 4)]
    lines = (f"{name(p, 1)},{name(q, n)},{'same' if p == q else 'different'}" for p, q, n in pairs)
    (tmp_path / "pairs.csv").write_text("\n".join(lines))
    assert "--person-rule" in tdcs.error("run", folder, "-m", "raw")
    run = tdcs.json("run", folder, "-m", "raw", "--split", f"pairs:{tmp_path / 'pairs.csv'}")
    assert (run["dataset"]["images"], run["results"][0]["auc"]) == (31, 1)
