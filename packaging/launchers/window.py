"""The bundle's `tdcs-gui` executable."""

import os
import sys
from pathlib import Path

from tdcs_gui.gui.app import main

# A windowed Windows program has no standard streams, but libraries write to them.
for name in ("stdout", "stderr"):
    if getattr(sys, name) is None:
        setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115

raise SystemExit(main())
