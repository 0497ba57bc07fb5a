#!/usr/bin/env python3
"""Run COI Curator from a checkout: `python3 run.py demo`, any other `coi` command, or `python3 run.py test`.

The first use installs the pinned libraries in .environment/. Only the standard library is used here, in syntax that
old Pythons can read, so that they get a plain message.
"""

import hashlib
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PINS = ROOT / "constraints.txt"
ENVIRONMENT = ROOT / ".environment" / f"python{sys.version_info[0]}.{sys.version_info[1]}"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def main() -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"COI Curator needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    testing = sys.argv[1:2] == ["test"]
    try:
        prepare_environment(testing)
    except KeyboardInterrupt:
        sys.exit("\nStopped. The same command will start the installation again.")
    except OSError as error:
        sys.exit(f"The libraries cannot be installed in {ENVIRONMENT}: {error}")
    if testing:
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", *sys.argv[2:]]
    else:
        command = [str(PYTHON), str(ROOT / "manage.py"), *sys.argv[1:]]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def prepare_environment(testing: bool) -> None:
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    ENVIRONMENT.parent.mkdir(exist_ok=True)
    # An SQLite transaction is the standard library's one portable lock that a killed process lets go of.
    with closing(sqlite3.connect(ENVIRONMENT.parent / "lock", timeout=3600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        if not is_installed("product", project["dependencies"]):
            say("Installing the libraries that COI Curator needs. This happens once, and takes a minute or so.")
            run(
                [sys.executable, "-m", "venv", "--clear", str(ENVIRONMENT)],
                "Python could not make an environment. On Debian or Ubuntu, install the python3-venv package.",
            )
            install("product", project["dependencies"])
        if testing and not is_installed("tests", project["optional-dependencies"]["test"]):
            say("Installing the test tools.")
            install("tests", project["optional-dependencies"]["test"])


def fingerprint(requirements: "list[str]") -> str:
    return hashlib.sha256(PINS.read_bytes() + repr(requirements).encode()).hexdigest()


def is_installed(group: str, requirements: "list[str]") -> bool:
    stamp = ENVIRONMENT / f"{group}.installed"
    return PYTHON.exists() and stamp.exists() and stamp.read_text() == fingerprint(requirements)


def install(group: str, requirements: "list[str]") -> None:
    # The stamp is written last, and set aside meanwhile, so whatever an interruption leaves is built afresh.
    product = ENVIRONMENT / "product.installed"
    stamps = {product: product.read_text()} if product.exists() else {}
    stamps[ENVIRONMENT / f"{group}.installed"] = fingerprint(requirements)
    product.unlink(missing_ok=True)
    options = ["-qq", "--disable-pip-version-check", "--prefer-binary", "--constraint", str(PINS)]
    if not sys.dont_write_bytecode:
        # Python compiles the few modules that are used, as they are used.
        options.append("--no-compile")
    run(
        [str(PYTHON), "-m", "pip", "install", *options, *requirements],
        "The installation failed; pip's message is above. Check the connection, then run the same command again.",
    )
    for stamp, text in stamps.items():
        stamp.write_text(text)


def run(command: "list[str]", failure: str) -> None:
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit(failure)


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


if __name__ == "__main__":
    main()
