#!/bin/sh
# Rewrites constraints.txt from pyproject.toml. Needs uv. Existing pins stay unless you pass --upgrade.
cd "$(dirname "$0")/.." || exit
exec uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --no-annotate --quiet \
    --custom-compile-command scripts/pin_versions.sh --output-file constraints.txt "$@"
