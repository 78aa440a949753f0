"""Time every feature beside its peer, in one run.

python -m tests.benchmarks [GROUP ...]
"""

import os
import platform
import subprocess
import sys
import tempfile

from tests.support import real_data_folder

GROUPS = (
    "fits",
    "baselines",
    "solvers",
    "scoring",
    "loading",
    "interfaces",
    "protocols",
    "score_files",
    "studies",
    "live",
    "window",
    "scale",
    "memory",
    "tables",
)

if __name__ == "__main__":
    if not real_data_folder().is_dir():
        sys.exit(f"The face databases are not at {real_data_folder()}. Set TDCS_TEST_DATA.")
    if unknown := set(sys.argv[1:]) - set(GROUPS):
        sys.exit(f"Unknown group {unknown}. Choose from {', '.join(GROUPS)}.")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TDCS_CACHE_DIR=home, TDCS_DATA_DIR=home, XDG_CONFIG_HOME=home)
        for group in sys.argv[1:] or GROUPS:
            print(f"\n{group}", flush=True)
            # A process each, so that no group inherits another's heap or workers.
            script = f"from tests.benchmarks.{group} import main; main()"
            subprocess.run([sys.executable, "-c", script], check=True)
