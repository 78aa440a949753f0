"""Set up TDCS Studio in `.venv`, then open the app or run all checks.

    python3 packaging/bootstrap.py app [PATH]
    python3 packaging/bootstrap.py test [PYTEST OPTIONS]

Needs only Python 3.11 or later. Missing system libraries are installed where that is permitted;
otherwise the command that installs them is printed.
"""

import ctypes
import hashlib
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")

INSTALLERS = {
    "apt-get": ["apt-get", "install", "-y", "--no-install-recommends"],
    "dnf": ["dnf", "install", "-y"],
    "pacman": ["pacman", "-S", "--needed", "--noconfirm"],
}
#: What Qt loads on Linux, with its package under each installer above.
LIBRARIES = {
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb", "libxcb"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb", "libxcb"),
}
FONT = ("fonts-dejavu-core", "dejavu-sans-fonts", "ttf-dejavu")
XVFB = ("xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb")
#: An oracle for tests. Only its MPCA is used, which needs none of its heavy dependencies.
PYKALE = "pykale>=0.2,<0.3"


def run(*command):
    print("+", shlex.join(map(str, command)), flush=True)
    environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    if code := subprocess.run(command, cwd=ROOT, env=environment).returncode:
        sys.exit(code)


def loads(library):
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def root_prefix():
    """What to put before a command to run it as root without a prompt; None if nothing will."""
    if os.geteuid() == 0:
        return []
    allowed = shutil.which("sudo") and not subprocess.call(
        ["sudo", "-n", "true"], stderr=subprocess.DEVNULL
    )
    return ["sudo"] if allowed else None


def install_system_packages(testing):
    missing = {name: packages for name, packages in LIBRARIES.items() if not loads(name)}
    if not any(Path("/usr/share/fonts").rglob("*.[ot]tf")):
        missing["a font"] = FONT
    if importlib.util.find_spec("ensurepip") is None:
        missing["Python's venv module"] = ("python3-venv", "python3", "python")
    prefix = root_prefix() if missing or testing else None
    # Without Xvfb one test is skipped, so it is never a reason to stop.
    if testing and prefix is not None and not shutil.which("Xvfb"):
        missing["Xvfb"] = XVFB
    if not missing:
        return
    installer = next(filter(shutil.which, INSTALLERS), None)
    if installer is None:
        sys.exit(
            f"Install these with your package manager, then run this again: {', '.join(missing)}"
        )
    column = list(INSTALLERS).index(installer)
    commands = [["apt-get", "update"]] if installer == "apt-get" else []
    commands.append(INSTALLERS[installer] + sorted({names[column] for names in missing.values()}))
    if prefix is None:
        needed = " && ".join(shlex.join(["sudo", *command]) for command in commands)
        sys.exit(f"Some system libraries are missing. Run this, then try again:\n\n  {needed}")
    for command in commands:
        run(*prefix, *command)


def install_python_packages(testing):
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / ("installed-dev" if testing else "installed")
    if stamp.exists() and stamp.read_text() == wanted:
        return
    if not shutil.which("pip", path=BIN):
        run(sys.executable, "-m", "venv", VENV)
    pip = [BIN / "python", "-m", "pip", "install", "--quiet"]
    run(*pip, "--editable", ".[dev]" if testing else ".")
    if testing:
        run(*pip, "--no-deps", PYKALE)
    stamp.write_text(wanted)


def main(action="", *arguments):
    if sys.version_info < (3, 11):  # noqa: UP036 - this script may be started by any Python
        sys.exit("TDCS Studio needs Python 3.11 or later.")
    if action not in ("app", "test"):
        sys.exit(__doc__)
    testing = action == "test"
    if sys.platform == "linux":
        install_system_packages(testing)
    install_python_packages(testing)
    if not testing:
        sys.exit(subprocess.call([BIN / "python", "-m", "tdcs_gui", *arguments]))
    run(BIN / "ruff", "check", ".")
    run(BIN / "ruff", "format", "--check", ".")
    run(BIN / "mypy")
    run(BIN / "lint-imports")
    run(BIN / "python", "-m", "pytest", "-n", "2", *arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
