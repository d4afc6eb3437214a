import os
import subprocess

import pytest

os.environ["SUREFOOT_OFFLINE"] = "1"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def program():
    """Runs the `surefoot` that is on the PATH."""
    return lambda line: subprocess.run(["surefoot", *line.split()], capture_output=True, text=True, check=False)
