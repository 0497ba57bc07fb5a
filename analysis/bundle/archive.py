"""Write the bundle. Every export joins it, so a new one needs only its columns in dictionary.toml."""

import hashlib
import json
import time
from collections.abc import Callable, Iterable, Sequence
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.template.loader import render_to_string

from analysis.bundle.dictionary import data_dictionary, row_of
from analysis.bundle.methods import methods
from analysis.bundle.provenance import provenance
from analysis.bundle.pseudonyms import Pseudonyms
from analysis.bundle.results import Results
from analysis.queries.table_exports import Described
from curation.formats.output import FORMATS, Sheet
from curation.models import Study
from curation.queries.exports import EXPORTS
from curation.queries.focus_reading import Basis, rule_set
from curation.queries.snapshot import snapshot
from curation.queries.terms import listed_terms
from linking.names.linker import MODEL_FILE


class _Archive:
    def __init__(self, zipped: ZipFile) -> None:
        self._zipped = zipped
        self.digests: dict[str, str] = {}

    def add(self, name: str, chunks: Iterable[bytes]) -> None:
        digest, entry = hashlib.sha256(), ZipInfo(name, time.localtime()[:6])
        # Readable by everyone once unpacked, where the default is its owner alone.
        entry.compress_type, entry.external_attr = ZIP_DEFLATED, 0o644 << 16
        with self._zipped.open(entry, "w", force_zip64=True) as member:
            for chunk in chunks:
                digest.update(chunk)
                member.write(chunk)
        self.digests[name] = digest.hexdigest()

    def add_text(self, name: str, text: str) -> None:
        self.add(name, [text.encode()])

    def add_json(self, name: str, data: Any) -> None:
        self.add_text(name, json.dumps(data, indent=2, ensure_ascii=False) + "\n")


def write_bundle(file: IO[bytes], progress: Callable[[str, float], None] = lambda stage, fraction: None) -> list[str]:
    """Returns what the reader should know that it lacks."""
    with snapshot(), ZipFile(file, "w") as zipped:
        archive, results, pseudonyms = _Archive(zipped), Results(Study.get()), Pseudonyms()
        headers: dict[str, Sequence[str]] = {}
        described: dict[str, dict[str, str]] = {}

        def add_table(table: str, sheet: Sheet) -> None:
            hidden = pseudonyms.hide(table, sheet)
            headers[table] = hidden.header
            if isinstance(sheet, Described):
                described[table] = {name: column.meaning for name, column in sheet.columns.items()}
            archive.add(f"{table}.csv", FORMATS["csv"].write(hidden))

        for done, (table, export) in enumerate(EXPORTS.items()):
            progress(f"Writing {table}.csv", done / (len(EXPORTS) + 1))
            add_table(table, export.sheet())
        for table, sheet in results.sheets().items():
            add_table(table, sheet)
        archive.add("data_dictionary.csv", FORMATS["csv"].write(data_dictionary(headers, described)))
        archive.add_json("settings.json", provenance(results))
        if run := results.study.grouping:
            archive.add_json("linker.json", run.linker.model if run.linker else json.loads(MODEL_FILE.read_bytes()))
        if has_terms := listed_terms().exists():
            archive.add_json("focus_rules.json", json.loads(rule_set(Basis.current().rules).to_json()))
        archive.add_text("methods.txt", "\n\n".join([*results.caveats, methods(results)]) + "\n")
        context = {
            "results": results,
            "has_terms": has_terms,
            "tables": {table: row_of(table) for table in headers},
            "left_out": pseudonyms.left_out,
        }
        archive.add_text("README.md", render_to_string("bundle/README.md", context))
        archive.add_text("SHA256SUMS", "".join(f"{digest}  {name}\n" for name, digest in archive.digests.items()))
        return results.caveats
