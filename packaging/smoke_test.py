"""Use a bundle's archive as someone with no Python would.

    python packaging/smoke_test.py dist/ARCHIVE

The window is driven on Linux only. $TDCS_TEST_DATA may name a folder of real face databases.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
from smoke_window import check_window
from virtual_screen import virtual_screen

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("TDCS_TEST_DATA", ROOT.parent / "shared" / "data"))
#: Root ignores permissions, so it runs the bundle as `nobody`.
NOBODY = 65534
AS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


class Bundle:
    """The archive, unpacked read-only at an awkward path, and an empty home to run it from."""

    def __init__(self, archive, scratch):
        place = scratch / "Mes programmes à l'été"
        shutil.unpack_archive(archive, place)
        self.folder = place / "tdcs-studio"
        for path in place.rglob("*"):
            if not path.is_symlink():
                path.chmod(path.stat().st_mode & ~0o222)
        self.home = scratch / "home"
        self.home.mkdir()
        if AS_ROOT:
            scratch.chmod(0o755)
            os.chown(self.home, NOBODY, NOBODY)

    def program(self, name):
        inside = "TDCS Studio.app/Contents/MacOS" if sys.platform == "darwin" else ""
        return self.folder / inside / name

    def options(self, **variables):
        """Arguments for `subprocess`: a clean environment, with nothing on the PATH."""
        environment = {"HOME": str(self.home), "PATH": str(self.home), "LANG": "C.UTF-8"}
        environment |= variables
        if sys.platform == "win32":
            environment |= dict.fromkeys(("USERPROFILE", "TEMP"), str(self.home))
            environment["SYSTEMROOT"] = os.environ["SYSTEMROOT"]
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if AS_ROOT else {}
        return {"env": environment, "cwd": self.home, **user}

    def tdcs(self, *arguments):
        print("+ tdcs", *arguments, flush=True)
        command = [self.program("tdcs"), *arguments]
        output = subprocess.check_output(command, timeout=300, **self.options())
        return output.decode(errors="replace")


def require(condition, failure):
    if not condition:
        sys.exit(f"Smoke test failed: {failure}.")


def check_methods_and_reports(bundle):
    methods = re.findall(r"^([\w-]+): ", bundle.tdcs("methods"), re.MULTILINE)
    require("tdcs" in methods, "the methods are not listed")
    options = [f"--method={name}" for name in methods if name != "deep"]
    if (network := DATA / "models" / "dlib_resnet_112.onnx").exists():
        options += [
            "--method=deep",
            "--method=deep+pca",
            "--network",
            shutil.copy(network, bundle.home),
        ]
    else:
        print(f"skipped the network: there is no {network}")
    print(bundle.tdcs("run", ":demo", *options))
    bundle.tdcs("run", ":demo", "--export", "export")
    for suffix, mark in {"html": b"image/svg", "pdf": b"%PDF"}.items():
        reports = list((bundle.home / "export").glob(f"*.{suffix}"))
        require(any(mark in file.read_bytes() for file in reports), f"no {suffix} report")
    bundle.tdcs("reproduce", "tdcs-fig8", ":demo")


def check_names_in_other_scripts(bundle):
    bundle.tdcs("crop", ":demo", "named")
    people = sorted(path for path in (bundle.home / "named").iterdir() if path.is_dir())
    for person, name in zip(people, ("王小明", "क्षितिज", "محمد"), strict=False):
        person.rename(person.with_name(name))
    for manifest in (bundle.home / "named").glob("*.csv"):
        manifest.unlink()
    bundle.tdcs("run", "named", "--method=pca", "--report", "named.pdf")
    report = (bundle.home / "named.pdf").read_bytes()
    for font in ("NotoSansCJK", "NotoSansDevanagari", "NotoSansArabic"):
        require(font.encode() in report, f"the report lacks the font {font}")
    for package in ("manimgx?fonts", "noto?cjk", "uharfbuzz"):
        require(any(bundle.folder.glob(f"licences/{package}*/LICENSE")), f"no {package} licence")


def check_auto_crop(bundle):
    photos = bundle.home / "photos"
    if people := sorted((DATA / "georgia_tech" / "gt_db").glob("s*"))[:3]:
        for person in people:
            shutil.copytree(person, photos / person.name)
    else:
        bundle.tdcs("crop", ":demo", photos, "--size", "96")
    crops = {}
    for crop in ("none", "detect"):
        bundle.tdcs("crop", photos, crop, "--crop", crop)
        crops[crop] = {file.read_bytes() for file in (bundle.home / crop).rglob("*.png")}
    require(crops["detect"] - crops["none"], "auto-crop found no face")


def check_video(bundle):
    bundle.tdcs("crop", ":demo", "cast", "--size", "96")
    bundle.tdcs("train", "cast", "cast.tdcsmodel", "--method=pca", "--crop=none")
    face = cv2.imread(str(bundle.home / "cast/synthetic-07/synthetic-07_12.png"))
    frame = cv2.copyMakeBorder(face, 72, 72, 112, 112, cv2.BORDER_REPLICATE)
    codec = cv2.VideoWriter.fourcc(*"mp4v")
    writer = cv2.VideoWriter(str(bundle.home / "clip.mp4"), codec, 25, (320, 240))
    for _ in range(25):
        writer.write(frame)
    writer.release()
    (clip,) = json.loads(bundle.tdcs("identify", "cast.tdcsmodel", "clip.mp4", "--json"))["photos"]
    nearest = [face["matches"][0]["person"] for face in clip["faces"]]
    require(nearest == ["synthetic-07"], f"the video gave {clip}")


def check_matlab_hdf5(bundle):
    if (file := DATA / "mat" / "ORL_32x32_v73.mat").exists():
        bundle.tdcs("run", shutil.copy(file, bundle.home), "--method=pca")
    else:
        print(f"skipped MATLAB v7.3: there is no {file}")


def check_desktop_entry(bundle):
    subprocess.check_call([bundle.folder / "add-to-menu.sh"], **bundle.options(PATH=os.defpath))
    entry = (bundle.home / ".local/share/applications/tdcs-studio.desktop").read_text("utf-8")
    require(f'Exec="{bundle.program("tdcs-gui")}"' in entry, "the desktop entry is wrong")


def check_linux_desktop(bundle, scratch):
    for library in ("xcb-cursor", "xcb-icccm", "xcb-keysyms", "xkbcommon-x11"):
        require(any(bundle.folder.glob(f"_internal/lib{library}.so*")), f"lib{library} is missing")
    check_desktop_entry(bundle)
    dataset = bundle.home / "faces.npz"
    bundle.tdcs("crop", ":demo", dataset)
    with virtual_screen(scratch) as screen:
        project = check_window(bundle, screen, dataset)
    bundle.tdcs("run", project)


def main(archive):
    with tempfile.TemporaryDirectory() as scratch:
        bundle = Bundle(archive, Path(scratch))
        require((bundle.folder / "licences/Qt/LGPL-3.0.txt").exists(), "Qt's licence is missing")
        if sys.platform == "linux":
            check_linux_desktop(bundle, Path(scratch))
        check_methods_and_reports(bundle)
        check_names_in_other_scripts(bundle)
        check_auto_crop(bundle)
        check_video(bundle)
        check_matlab_hdf5(bundle)
    print("The smoke test passed.")


if __name__ == "__main__":
    main(*sys.argv[1:])
