"""PyInstaller spec: one folder with the window and the command. `build_bundle.py` runs it."""

import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.utils.hooks import collect_data_files, copy_metadata

HERE = Path(SPECPATH)  # noqa: F821 - set by PyInstaller
WORK = Path(workpath)  # noqa: F821 - set by PyInstaller
ROOT = HERE.parent
sys.path.insert(0, str(HERE))

from icons import render_icon  # noqa: E402
from licences import gather_licences  # noqa: E402
from trimming import CASCADES, EXCLUDED_MODULES, trim  # noqa: E402

from tdcs_gui import __version__  # noqa: E402

#: Results record the versions of these.
VERSIONED = ("numpy", "scipy", "scikit-learn", "pillow")
#: The fonts that `reports/fonts.py` reads, by package.
FONTS = {
    "manimgx_fonts": ["NotoSans[A-Z]*.ttf", "NotoSans[[]wght].ttf"],
    "noto_cjk_sans_jp_regular": ["*.otf"],
}
BACKENDS = ["agg", "pdf", "svg"]
# The package imports many of its modules by name, which the analysis cannot see.
OWN_MODULES = [
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for file in sorted((ROOT / "tdcs_gui").rglob("*.py"))
    if file.stem != "__main__"
]

analysis = Analysis(
    [str(HERE / "launchers" / name) for name in ("window.py", "command.py")],
    pathex=[str(ROOT)],
    hiddenimports=[*OWN_MODULES, *FONTS, *(f"matplotlib.backends.backend_{name}" for name in BACKENDS)],
    datas=[
        (str(ROOT / "resources"), "tdcs_gui/resources"),
        *collect_data_files("cv2", includes=[f"data/{name}" for name in CASCADES]),
        *(entry for name in FONTS for entry in collect_data_files(name, includes=FONTS[name])),
        *(entry for name in VERSIONED for entry in copy_metadata(name)),
    ],
    excludes=list(EXCLUDED_MODULES),
    hooksconfig={"matplotlib": {"backends": BACKENDS}},
    # Loose modules are shared by both executables; an archive would be stored in each.
    noarchive=True,
)
binaries, datas = trim(analysis.binaries, analysis.datas)
gather_licences([*analysis.pure, *binaries, *datas], WORK / "licences")

suffix = {"win32": ".ico", "darwin": ".icns"}.get(sys.platform)
icon = suffix and str(render_icon(WORK / f"icon{suffix}"))
modules = PYZ(analysis.pure)


def executable(name, *, console):
    other_launcher = "window" if console else "command"
    scripts = [script for script in analysis.scripts if script[0] != other_launcher]
    return EXE(modules, scripts, name=name, console=console, icon=icon, exclude_binaries=True)


folder = COLLECT(
    executable("tdcs-gui", console=False),
    executable("tdcs", console=True),
    binaries,
    datas,
    name="tdcs-studio",
)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="TDCS Studio.app",
        icon=icon,
        version=__version__,
        bundle_identifier="org.tdcs-studio.app",
        info_plist={
            "CFBundleExecutable": "tdcs-gui",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            # macOS ends a program that opens the camera without saying why.
            "NSCameraUsageDescription": "To recognise faces live. No picture leaves this Mac.",
        },
    )
