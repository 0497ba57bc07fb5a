"""run.py's bookkeeping, with pip replaced. CI runs the real installation, to start these very tests."""

import shutil

import pytest

import run


@pytest.fixture
def commands(tmp_path, monkeypatch):
    shutil.copy(run.PINS, tmp_path)
    monkeypatch.setattr(run, "PINS", tmp_path / run.PINS.name)
    monkeypatch.setattr(run, "ENVIRONMENT", tmp_path / "environments" / "one")
    monkeypatch.setattr(run, "PYTHON", run.ENVIRONMENT / "python")
    called = []

    def call(command, **_):
        called.append(command[2])
        if command[2] == "venv":
            shutil.rmtree(run.ENVIRONMENT, ignore_errors=True)
            run.ENVIRONMENT.mkdir()
            run.PYTHON.touch()
        return int(command[2] == "pip" and (tmp_path / "offline").exists())

    monkeypatch.setattr(run.subprocess, "call", call)
    return called


def test_it_installs_once_and_again_when_the_pins_change(commands):
    for testing in (False, False, True, True, False):
        run.prepare_environment(testing)
    assert commands == ["venv", "pip", "pip"]
    run.PINS.write_text("django==5.2")
    run.prepare_environment(True)
    assert commands[3:] == ["venv", "pip", "pip"]


def test_a_broken_off_installation_is_done_again(commands, tmp_path):
    run.prepare_environment(False)
    (tmp_path / "offline").touch()
    with pytest.raises(SystemExit, match="installation failed"):
        run.prepare_environment(True)
    (tmp_path / "offline").unlink()
    run.prepare_environment(False)
    assert commands[3:] == ["venv", "pip"]


def test_the_pins_name_no_download_address():
    assert "://" not in run.PINS.read_text()
