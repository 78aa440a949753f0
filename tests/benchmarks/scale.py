"""Large datasets: time, memory and refusals."""

import tracemalloc

import numpy as np

from tdcs_gui import TDCS, Experiment, InputError, TIsoProjection, run_experiment
from tests.benchmarks.datasets import fifty_thousand, large_photos, like_lfw
from tests.benchmarks.loading import compare
from tests.benchmarks.timing import duration, timed
from tests.support import random_faces


def peak_bytes(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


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
    for title, path in (("LFW's shape", like_lfw()), ("50,000 images", fifty_thousand())):
        spec = Experiment(path, ["tdcs"])
        seconds, run = timed(lambda s=spec: run_experiment(s))
        pairs = run.results[0].trials[0].evaluation.roc.impostors
        peak = peak_bytes(lambda s=spec: run_experiment(s))
        print(f"  {title}, load to ROC: {duration(seconds)}, {pairs:,} pairs, {peak / 1e9:.2f} GB")
    compare("300 photos of 24 megapixels", large_photos(), budget=1)
