"""Prints what a study's exports hold: `python -m tests.releases.exports`, with the study's settings in the environment.

Given an earlier output, it digests the same columns of the same exports, so that later releases may add others.
"""

import json
import os
import sys
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import django
from django.core.management import call_command

KEPT = [
    "articles", "authors", "codings", "consensus", "questions", "dyads", "clusters", "gold", "relations", "decisions",
    "network", "h_indices", "terms", "focus", "article_table",
]  # fmt: skip


def digest(what, columns):
    with TemporaryDirectory() as folder:
        call_command("export", what, out=(path := Path(folder, "rows.jsonl")), stdout=sys.stderr)
        rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    columns = columns or sorted(rows[0])
    lines = sorted(json.dumps([row[column] for column in columns]) for row in rows)
    return {"columns": columns, "rows": len(rows), "sha256": sha256("".join(lines).encode()).hexdigest()}


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "coi_site.settings"
    django.setup()
    earlier = json.loads(Path(sys.argv[1]).read_text()) if sys.argv[1:] else {what: {} for what in KEPT}
    print(json.dumps({what: digest(what, each.get("columns")) for what, each in earlier.items()}))
