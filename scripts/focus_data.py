"""The labelled abstracts that the focus finder learns from and is measured on."""

import gzip
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from linking.text.focus import TermList

Record = dict[str, Any]


def records(data: Path, name: str, *splits: str) -> list[Record]:
    path = next(data.glob(f"{name}.jsonl*"))
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [record for record in map(json.loads, content.splitlines()) if not splits or record["split"] in splits]


def term_list(articles: Iterable[Record]) -> TermList:
    """A MeSH set comes without a list, so its terms go by their names and by every spelling that it marks."""
    pairs = []
    for record in articles:
        text = f"{record['title']} {record['abstract']}"
        for entity in record["entities"]:
            pairs += [(entity["id"], text[start:end]) for start, end in entity["spans"]]
            pairs.append((entity["id"], entity.get("name", "")))
    return TermList(pairs)
