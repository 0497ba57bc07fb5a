"""The labelled abstracts that the focus finder learns from and is measured on."""

import gzip
import json
from pathlib import Path
from typing import Any

from linking.text.focus import Mention

Record = dict[str, Any]


def records(data: Path, name: str, *splits: str) -> list[Record]:
    path = next(data.glob(f"{name}.jsonl*"))
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [record for record in map(json.loads, content.splitlines()) if not splits or record["split"] in splits]


def given_mentions(record: Record) -> dict[str, list[Mention]]:
    """The set's own spans, which index the title and abstract joined by a space."""
    shift = len(record["title"]) + 1
    return {
        entity["id"]: [
            Mention("title", start, end) if start < shift else Mention("abstract", start - shift, end - shift)
            for start, end in sorted(entity["spans"])
        ]
        for entity in record["entities"]
    }
