import subprocess
import sys

import pytest

from tests.support import ROOT


@pytest.mark.skipif(sys.platform != "linux", reason="the caps on memory and time need Linux")
def test_readers_accept_or_clearly_refuse_damaged_input():
    done = subprocess.run(
        [sys.executable, "-m", "tests.fuzz", "100"], cwd=ROOT, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
