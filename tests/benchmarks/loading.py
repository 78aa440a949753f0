"""From a folder of photos to a trainable tensor."""

import numpy as np
from PIL import Image

from tdcs_gui import load_dataset
from tdcs_gui.data.autocrop import detect_faces
from tdcs_gui.data.cache import clear_cache
from tdcs_gui.data.crops import CropSet
from tdcs_gui.data.opening import open_collection
from tests.benchmarks.timing import DATA, duration, report, timed


def plain_loop(folder):
    files = sorted(folder.rglob("*.jpg"))
    return (
        np.array([Image.open(f).convert("RGB").resize((32, 32)) for f in files], np.float32) / 255
    )


def compare(title, folder, budget=3):
    peer, expected = timed(lambda: plain_loop(folder), budget)
    cold, dataset = timed(lambda: load_dataset(folder), budget, before=clear_cache)
    difference = 255 * np.sqrt(np.mean((dataset.images - expected) ** 2))
    assert difference < 2
    report(
        f"Open {title}",
        cold,
        "Pillow loop",
        peer,
        3,
        f"RMS difference {difference:.2f} gray levels",
    )
    report(f"Reopen {title}", timed(lambda: load_dataset(folder))[0], "Pillow loop", peer, 20)


def main():
    originals = DATA / "georgia_tech/gt_db"
    compare("300 photos of 640×480", originals)
    collection = open_collection([str(originals)])
    for name, model in (
        ("cascades", None),
        ("YuNet", DATA / "models/face_detection_yunet_2023mar.onnx"),
    ):
        seconds, _ = timed(lambda m=model: detect_faces(collection, CropSet(), m, use_cache=False))
        print(f"  Find 300 faces with {name}: {duration(seconds)}")
