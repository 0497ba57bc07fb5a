"""Write a larger corpus, in the same layout: python -m benchmarks.larger_corpus DATA_FOLDER OUT_FOLDER

The first copy is the corpus itself. Each other has new articles, authors and names, made by swapping letters that sound
alike in a name's distinctive words: "University of Michigan" may become "University of Nofjodul". So spellings and
slips differ from each other as the real ones do. The most used organisations keep their names, as in a larger study,
and gain uses and spellings.
"""

import csv
import random
import re
from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from anyascii import anyascii
from rapidfuzz import process
from rapidfuzz.distance import OSA

from linking.names.placeholders import is_placeholder

CODINGS = ("corpus/codings.csv", "simulated/second_coder.csv")
ALIKE = ("aeiou", "bdgkpt", "lmnr", "cfsvz", "hjw")
WORD = re.compile(r"[^\W\d_]{3,}")
# A word in this many distinct names, such as "Foundation", tells no organisation from another.
EVERYDAY = 100
RECURRING = 20

Row = dict[str, str]
Swap = dict[int, int]


def letter_swap(seed: int, copy: int) -> Swap:
    chance, letters = random.Random(f"{seed}-{copy}"), "".join(ALIKE)
    swapped = "".join("".join(chance.sample(each, len(each))) for each in ALIKE) if copy else letters
    return str.maketrans(letters + letters.upper(), swapped + swapped.upper())


def renamer(uses: Counter[str]) -> Callable[[str, Swap], str]:
    spread = Counter(word for name in uses for word in set(map(_folded, WORD.findall(name))))
    everyday = sorted(word for word, names in spread.items() if names >= EVERYDAY)
    most_used = [name for name, _ in uses.most_common() if WORD.fullmatch(name)][:RECURRING]
    recurring = set(map(_folded, most_used))
    kept = sorted({*everyday, *recurring})

    @cache
    def meant(word: str) -> str:
        """A slip in a word that is kept is kept too."""
        folded = _folded(word)
        near = process.extractOne(folded, kept, scorer=OSA.distance, score_cutoff=int(len(folded) > 4))
        return near[0] if near else folded

    @cache
    def distinctive(name: str) -> set[str]:
        words = [] if is_placeholder(name) else WORD.findall(name)
        own = {word for word in words if meant(word) not in kept}
        if own or any(meant(word) in recurring for word in words):
            return own
        return set(sorted(words, key=lambda word: spread[meant(word)])[:1])

    def rename(name: str, swap: Swap) -> str:
        words = distinctive(name)
        return WORD.sub(lambda found: found[0].translate(swap) if found[0] in words else found[0], name)

    return rename


def write_corpus(data: Path, out: Path, copies: int = 10, seed: int = 0) -> None:
    tables = {
        name: _read(data / name)
        for name in (
            *CODINGS,
            "corpus/articles.csv",
            "corpus/authors.csv",
            "simulated/article_years.csv",
            "simulated/h_index.csv",
        )
    }
    rename = renamer(Counter(row["organisation"] for row in tables[CODINGS[0]]))
    organisations, surnames = defaultdict(set), defaultdict(set)
    for row in tables[CODINGS[0]]:
        organisations[row["article_id"]].add(row["organisation"].strip())
    for row in tables["corpus/authors.csv"]:
        surnames[row["article_id"]].update(WORD.findall(row["author_name"]))

    def copied(row: Row, copy: int, swap: Swap) -> Row:
        new = row | {column: f"{row[column]}-{copy}" for column in ("article_id", "author_id") if row.get(column)}
        if "organisation" in row:
            new["organisation"] = rename(row["organisation"], swap)
        if "author_name" in row:
            new["author_name"] = WORD.sub(lambda found: found[0].translate(swap), row["author_name"])
        if "statement" in row:
            text, people = row["statement"], surnames[row["article_id"]]
            for name in sorted(organisations[row["article_id"]] - {""}, key=lambda name: (-len(name), name)):
                text = text.replace(name, rename(name, swap))
            new["statement"] = WORD.sub(lambda found: found[0].translate(swap if found[0] in people else {}), text)
        return new

    swaps = {copy: letter_swap(seed, copy) for copy in range(copies)}
    for name, rows in tables.items():
        every = (copied(row, copy, swap) if copy else row for copy, swap in swaps.items() for row in rows)
        _write(out / name, list(rows[0]), every)


def _folded(word: str) -> str:
    return anyascii(word).lower()


def _read(path: Path) -> list[Row]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def _write(path: Path, header: list[str], rows: Iterable[Row]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, header)
        writer.writeheader()
        writer.writerows(rows)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds corpus/ and simulated/")
    parser.add_argument("out", type=Path)
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    write_corpus(options.data, options.out, options.copies, options.seed)


if __name__ == "__main__":
    main()
