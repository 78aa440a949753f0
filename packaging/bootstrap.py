"""Set up TDCS Studio in a virtual environment, then open, check or package it.

    python3 packaging/bootstrap.py app [PATH]
    python3 packaging/bootstrap.py test [PYTEST OPTIONS]
    python3 packaging/bootstrap.py bundle
    python3 packaging/bootstrap.py packages
    python3 packaging/bootstrap.py system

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
#: Has no development tools, so none can slip into the bundle.
BUILD_VENV = ROOT / "build" / "venv"
PACKAGES_VENV = ROOT / "build" / "packages-venv"
SCRIPTS = "Scripts" if os.name == "nt" else "bin"

BUNDLE_PROGRAMS = "objdump", "Xvfb", "xdotool"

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
PROGRAMS = {
    "Xvfb": ("xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb"),
    "xdotool": ("xdotool",) * 3,
    "objdump": ("binutils",) * 3,
    "git": ("git",) * 3,
}
#: An oracle for tests. Only its MPCA is used, which needs none of its heavy dependencies.
PYKALE = "pykale>=0.2,<0.3"
PYINSTALLER = "pyinstaller>=6.16,<7"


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


def absent_programs(names):
    return {name: PROGRAMS[name] for name in names if not shutil.which(name)}


def root_prefix():
    """What to put before a command to run it as root without a prompt; None if nothing will."""
    if os.geteuid() == 0:
        return []
    allowed = shutil.which("sudo") and not subprocess.call(
        ["sudo", "-n", "true"], stderr=subprocess.DEVNULL
    )
    return ["sudo"] if allowed else None


def install_system_packages(needed_programs=(), optional_programs=()):
    if sys.platform != "linux":
        return
    missing = {name: packages for name, packages in LIBRARIES.items() if not loads(name)}
    if not any(Path("/usr/share/fonts").rglob("*.[ot]tf")):
        missing["a font"] = FONT
    if importlib.util.find_spec("ensurepip") is None:
        missing["Python's venv module"] = ("python3-venv", "python3", "python")
    missing |= absent_programs(needed_programs)
    optional = absent_programs(optional_programs)
    prefix = root_prefix() if missing or optional else None
    if prefix is not None:
        missing |= optional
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


def install_python_packages(venv, purpose, *installs):
    """Run `pip install` with each list of arguments, unless that is done. Return the Python."""
    python = venv / SCRIPTS / "python"
    recipe = (ROOT / "pyproject.toml").read_bytes() + ascii((ROOT, installs)).encode()
    wanted = hashlib.sha256(recipe).hexdigest()
    stamp = venv / f"installed-{purpose}"
    if stamp.exists() and stamp.read_text() == wanted:
        return python
    if not shutil.which("pip", path=python.parent):
        run(sys.executable, "-m", "venv", venv)
    for arguments in installs:
        run(python, "-m", "pip", "install", "--quiet", *arguments)
    stamp.write_text(wanted)
    return python


def open_app(*arguments):
    install_system_packages()
    python = install_python_packages(VENV, "app", ["--editable", "."])
    sys.exit(subprocess.call([python, "-m", "tdcs_gui", *arguments]))


def run_checks(*arguments):
    # Without Xvfb one test is skipped, so it is never a reason to stop.
    install_system_packages(optional_programs=["Xvfb"])
    python = install_python_packages(VENV, "test", ["--editable", ".[dev]"], ["--no-deps", PYKALE])
    run(python.with_name("ruff"), "check", ".")
    run(python.with_name("ruff"), "format", "--check", ".")
    run(python.with_name("mypy"))
    run(python.with_name("lint-imports"))
    # Two test processes fill two cores, and further BLAS threads would only spin.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    run(python, "-m", "pytest", "-n", "2", *arguments)


def build_bundle():
    install_system_packages(BUNDLE_PROGRAMS)
    python = install_python_packages(BUILD_VENV, "bundle", ["--editable", ".", PYINSTALLER])
    run(python, "packaging/build_bundle.py")


def build_packages():
    install_system_packages(["git"])
    python = install_python_packages(PACKAGES_VENV, "packages", ["build"])
    run(python, "packaging/build_packages.py")


def main(action="", *arguments):
    if sys.version_info < (3, 11):  # noqa: UP036 - this script may be started by any Python
        sys.exit("TDCS Studio needs Python 3.11 or later.")
    if action == "app":
        open_app(*arguments)
    elif action == "test":
        run_checks(*arguments)
    elif action == "bundle" and not arguments:
        build_bundle()
    elif action == "system" and not arguments:
        install_system_packages([*BUNDLE_PROGRAMS, "git"])
    elif action == "packages" and not arguments:
        build_packages()
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(*sys.argv[1:])
