"""What the bundle leaves out."""

import re
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports

CASCADES = ("haarcascade_frontalface_alt2.xml", "haarcascade_eye.xml")
#: Optional imports of our libraries that the program never reaches.
EXCLUDED_MODULES = (
    *("dask", "distributed", "kale", "pillow_heif", "tensorly"),
    *("IPython", "mypy", "pip", "pkg_resources", "pytest", "setuptools"),
    *("curses", "readline", "tkinter"),
    *("PySide6.QtDBus", "PySide6.QtNetwork", "pyqtgraph.examples", "pyqtgraph.opengl"),
)
_USED_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland|offscreen|windows|cocoa)"
    r"|(iconengines|imageformats)/(lib)?qsvg"
    r"|platforminputcontexts/lib(compose|ibus)"
    r"|platformthemes/libqxdgdesktopportal"
    r"|wayland-(decoration-client/|shell-integration/libxdg-shell)"
    r"|styles/"
)
_UNUSED_FILES = re.compile(
    r"PySide6/(Qt/)?translations/|PySide6/opengl32sw"
    r"|matplotlib/mpl-data/(images|sample_data)/"
    r"|sklearn/datasets/(data|descr|images|tests)/.*(?<!\.pyc)$"
    r"|pyqtgraph/icons/peegee/"
)


def trim(binaries, datas):
    """Both PyInstaller tables without the unused files, or the libraries that only those need."""
    entries = [*binaries, *datas]
    dropped = {name for name, _, _ in entries if _is_unused(Path(name).as_posix())}
    if sys.platform == "linux":
        dropped |= _orphans(binaries, dropped)
    dropped |= {name for name, target, kind in entries if kind == "SYMLINK" and target in dropped}
    return [[entry for entry in table if entry[0] not in dropped] for table in (binaries, datas)]


def _is_unused(name):
    if plugin := re.match(r"PySide6/(?:Qt/)?plugins/(.+)", name):
        return not _USED_PLUGINS.match(plugin[1])
    return bool(_UNUSED_FILES.match(name))


def _orphans(binaries, dropped):
    files = {name: source for name, source, kind in binaries if kind != "SYMLINK"}

    def needed_by(names):
        # On Linux, get_imports lists indirect dependencies too.
        wanted = {Path(library).name for name in names for library, _ in get_imports(files[name])}
        return {name for name in files if Path(name).name in wanted}

    suspects = needed_by(dropped & files.keys())
    return suspects - needed_by(files.keys() - dropped - suspects)
