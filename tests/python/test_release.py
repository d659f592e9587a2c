"""The Python programs that were written against releases still run."""

import subprocess
import sys
import sysconfig
from pathlib import Path


def test_released_programs_run_unchanged():
    programs = sorted(Path(__file__).parent.parent.glob("release/*/program.py"))
    assert programs
    for program in programs:
        subprocess.run([sys.executable, program, Path(sysconfig.get_path("scripts")) / "texelate"], check=True)
