"""The suite's own rules, tried on a small suite that breaks them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

OFFENDERS = {
    "test_child.py": """
import subprocess, sys

def test_child():
    subprocess.run([sys.executable, __file__], check=True)

if __name__ == "__main__":
    import warnings
    from contextlib import contextmanager

    @contextmanager
    def opened():  # as PyAV does it: the warning names a line in contextlib
        yield warnings.warn("old in a child", DeprecationWarning, 2)

    with opened():
        pass
""",
    "test_here.py": """
import pytest, warnings

def test_here():
    warnings.warn("old here", FutureWarning)

def test_skip():
    pytest.skip()
""",
}


@pytest.mark.parametrize("workers", ["0", "1"])
def test_skips_and_deprecations_fail_a_run_whose_tests_all_pass(tmp_path, workers):
    here, tests = Path(__file__).parent, tmp_path / "tests"
    shutil.copytree(here / "startup", tests / "startup")
    shutil.copy(here / "conftest.py", tests)
    for name, text in OFFENDERS.items():
        (tests / name).write_text(text)
    environment = os.environ | {"SIGNCAM_NO_SKIPS": "1", "PYTHONPATH": ""}
    command = [sys.executable, "-m", "pytest", "-n", workers, "tests"]
    outcome = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
    assert outcome.returncode == 1 and "2 passed, 1 skipped" in outcome.stdout
    for fault in ("test_child.py:13: old in a child", "test_here.py:5: old here", "MUST NOT SKIP tests/test_here.py"):
        assert fault in outcome.stdout
