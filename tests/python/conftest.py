"""These tests run against an installed package. tools/check-python makes one."""

import json
import shutil
import subprocess
import sys

import pytest

import truehit

pytest_plugins = ["pytester"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test runs in a folder of its own, with the importers' samples."""
    shutil.copytree(truehit.examples() / "samples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def command_line():
    """Gives what the `truehit` command prints for a line, whose words `|` separates."""

    def printed(line):
        words = [sys.executable, "-m", "truehit", *line.split("|")]
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        assert done.returncode in (0, 1), done.stderr
        return done.stdout

    return printed


@pytest.fixture
def command_json(command_line):
    return lambda line: json.loads(command_line(line + "|--format|json"))
