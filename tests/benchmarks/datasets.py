"""Large generated datasets, each written once into the run's temporary folder."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

from tests.benchmarks.timing import DATA
from tests.support import random_faces

#: 13,000 images of 5,700 people, most with a single image.
_LFW_SIZES = (1,) * 4070 + (2,) * 780 + (4,) * 600 + (15,) * 240 + (137,) * 10


def _written_once(name):
    """Turn a function that writes to a path into one that returns the path."""

    def decorate(write):
        def path():
            target = Path(os.environ["TDCS_DATA_DIR"], name)
            if not target.exists():
                write(target)
            return target

        return path

    return decorate


@_written_once("lfw")
def like_lfw(folder):
    """A folder per person, of 250×250 JPEG files."""
    images, labels = random_faces(_LFW_SIZES, (16, 16, 3), dtype=np.float32)
    for index, (image, person) in enumerate(zip(images, labels, strict=True)):
        file = folder / f"p{person}/{index}.jpg"
        file.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(np.uint8(image * 255)).resize((250, 250)).save(file)


@_written_once("50000.npz")
def fifty_thousand(file):
    images, labels = random_faces((25,) * 2000, (32, 32, 3), dtype=np.float32)
    np.savez(file, images=np.uint8(images * 255), labels=labels)


@_written_once("photos")
def large_photos(folder):
    """300 photos enlarged to 24 megapixels, with grain so that their files are a camera's size."""
    originals = sorted((DATA / "georgia_tech/gt_db").glob("*/*.jpg"))[:300]
    grain = np.random.default_rng(0).integers(12, size=(4000, 6000, 1), dtype=np.uint8)
    folder.mkdir()

    def write(file):
        dimmed = Image.open(file).point(lambda level: level * 240 // 255)
        enlarged = np.asarray(dimmed.resize((6000, 4000), Image.Resampling.BILINEAR))
        target = folder / f"{file.parent.name}_{file.name}"
        Image.fromarray(enlarged + grain).save(target, quality=88)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(write, originals))
