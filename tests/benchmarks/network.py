"""The method deep on real databases: `python -m tests.benchmarks.network speed|cameras`."""

import sys
import tempfile
from itertools import combinations
from pathlib import Path
from time import process_time

import cv2
import numpy as np

from tdcs_gui import Deep, Experiment, load_dataset, train_model
from tests.support import real_data_folder

DATA = real_data_folder()
FILES = {
    "network": DATA / "models/dlib_resnet_112.onnx",
    "detector_model": DATA / "models/face_detection_yunet_2023mar.onnx",
}
GEORGIA = DATA / "georgia_tech/gt_db"


def opencv_loop(files):
    detector = cv2.FaceDetectorYN.create(str(FILES["detector_model"]), "", (320, 320))
    recognizer = cv2.FaceRecognizerSF.create(str(FILES["network"]), "")
    rows = []
    for file in files:
        image = cv2.imread(str(file))
        detector.setInputSize(image.shape[1::-1])
        rows.append(recognizer.feature(recognizer.alignCrop(image, detector.detect(image)[1][0])))
    return np.vstack(rows)


def speed():
    """Photos per second of processor time, from the files to the embeddings."""
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder, "list.csv")
        files = sorted(GEORGIA.glob("*/0[1-5].jpg"))
        listing.write_text("path,person\n" + "".join(f"{f},{f.parent.name}\n" for f in files))

        def ours(*, cache):
            return load_dataset(listing, methods="deep", cache=cache, **FILES).embeddings

        def usual():
            return load_dataset(listing, cache=False, **FILES)

        def timed(name, work):
            started = process_time()
            result = work()
            print(f"{name}: {len(files) / (process_time() - started):.0f} photos/s")
            return result

        ours(cache=True)
        plain = timed("OpenCV loop", lambda: opencv_loop(files))
        own = timed("Ours, first time", lambda: ours(cache=False))
        timed(
            "The usual crops alone",
            usual,
        )
        timed("Ours, cached", lambda: ours(cache=True))
    cosines = (Deep().fit_transform(plain) * Deep().fit_transform(own)).sum(axis=1)
    print(f"Cosine to the loop's: median {np.median(cosines):.4f}, least {cosines.min():.4f}")


def cameras():
    """False accepts among another database's photos, at a promised 1%."""
    fei = [file for file in sorted(DATA.glob("fei/*.jpg")) if int(file.stem.split("-")[0]) <= 20]
    databases = {
        "Georgia Tech": {file: file.parent.name for file in sorted(GEORGIA.glob("*/*.jpg"))},
        "FEI 1–20": {file: file.stem.split("-")[0] for file in fei},
    }
    for (name, own), (other_name, other) in zip(
        databases.items(), reversed(databases.items()), strict=True
    ):
        with tempfile.TemporaryDirectory() as folder:
            listing = Path(folder, "list.csv")
            listing.write_text("path,person\n" + "".join(f"{f},p{p}\n" for f, p in own.items()))
            model = train_model(Experiment(listing, ["deep"], **FILES))
        faces = [(other[file], model.look_at(file)) for file in list(other)[::2]]
        answers = {True: [], False: []}
        for (first, a), (second, b) in combinations(faces, 2):
            answers[first == second].append(model.verify(a, b).same)
        named = np.mean([model.identify(face).person is not None for _, face in faces])
        print(
            f"Trained on {name}, {len(faces)} photos of {other_name}: FAR "
            f"{np.mean(answers[False]):.2%}, TAR {np.mean(answers[True]):.1%}, strangers named "
            f"{named:.1%}, not judged {sum(bool(face.reason) for _, face in faces)}"
        )


if __name__ == "__main__":
    {"speed": speed, "cameras": cameras}[sys.argv[1]]()
