"""Large datasets: time, memory and refusals."""

import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
from PIL import Image

from tdcs_gui import TDCS, Experiment, InputError, TIsoProjection, run_experiment
from tests.benchmarks.loading import compare
from tests.benchmarks.timing import DATA, duration, timed
from tests.support import random_faces

#: LFW's shape: 13,000 images of 5,700 people, most with a single image.
LFW_SIZES = (1,) * 4070 + (2,) * 780 + (4,) * 600 + (15,) * 240 + (137,) * 10


def peak_bytes(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def write_set(path, sizes):
    images, labels = random_faces(sizes, (32, 32, 3), dtype=np.float32)
    np.savez(path, images=np.uint8(images * 255), labels=labels)
    return path


def main():
    for count in (5_000, 20_000, 50_000):
        images, labels = random_faces((25,) * (count // 25), (32, 32, 3), dtype=np.float32)

        def fit(images=images, labels=labels):
            return TDCS(tol=0, max_iter=3).fit(images, labels)

        seconds, share = timed(fit)[0], 1 + peak_bytes(fit) / images.nbytes
        print(
            f"  TDCS on {count:,}: {duration(seconds)}, {1e6 * seconds / count:.0f} µs "
            f"each, peak {share:.2f}× the data, itself included"
        )
    try:
        TIsoProjection().fit(images, labels)
    except InputError as error:
        print(f"  TIsoProjection on 50,000: {error}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for title, sizes in (("LFW's shape", LFW_SIZES), ("50,000 images", (25,) * 2000)):
            spec = Experiment(write_set(folder / "set.npz", sizes), ["tdcs"])
            seconds, run = timed(lambda s=spec: run_experiment(s))
            pairs = run.results[0].trials[0].evaluation.roc.impostors
            peak = peak_bytes(lambda s=spec: run_experiment(s))
            print(
                f"  {title}, load to ROC: {duration(seconds)}, {pairs:,} pairs, peak "
                f"{peak / 1e9:.2f} GB"
            )
        (folder / "set.npz").unlink()
        photo = Image.open(DATA / "georgia_tech/gt_db/s01/01.jpg").resize((6000, 4000))
        grain = np.random.default_rng(0).integers(-6, 7, (4000, 6000, 1), np.int16)
        Image.fromarray(np.uint8((np.asarray(photo) + grain).clip(0, 255))).save(
            folder / "photo", "JPEG", quality=88
        )
        content = (folder / "photo").read_bytes()
        (folder / "photo").unlink()
        for index in range(300):
            # Bytes after the image make every file distinct for the cache.
            (folder / f"s{index // 15:02}_{index % 15:02}.jpg").write_bytes(content + bytes(index))
        compare(f"300 photos of 24 megapixels, {len(content) / 1e6:.1f} MB each", folder, budget=1)
