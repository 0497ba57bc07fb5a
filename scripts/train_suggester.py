"""Train the shipped suggestion model from the coded corpus: python -m scripts.train_suggester DATA_FOLDER"""

from argparse import ArgumentParser
from collections import defaultdict
from pathlib import Path
from zlib import crc32

from linking.text.relations.coded import Coded
from linking.text.relations.suggester import SHIPPED
from linking.text.relations.training import train
from scripts.data_files import read_rows


def read_corpus(data: Path) -> dict[str, Coded]:
    authors: dict[str, dict[str, str]] = defaultdict(dict)
    for row in read_rows(data / "corpus" / "authors.csv"):
        authors[row["article_id"]][row["author_id"]] = row["author_name"]
    places = {article: {author: i for i, author in enumerate(listed)} for article, listed in authors.items()}
    relations = defaultdict(list)
    for row in read_rows(data / "corpus" / "codings.csv"):
        if row["relationship"]:
            author = places[row["article_id"]][row["author_id"]] if row["author_id"] else None
            relations[row["article_id"]].append((author, row["relationship"], row["organisation"]))
    return {
        row["article_id"]: Coded(
            row["statement"], list(authors[row["article_id"]].values()), relations[row["article_id"]]
        )
        for row in read_rows(data / "corpus" / "articles.csv")
    }


def read_names(data: Path) -> list[str]:
    return [row["name"] for row in read_rows(data / "names" / "disclosure_names.csv")]


def part_of(article_id: str) -> str:
    """About 70% of articles train, 15% tune and 15% test."""
    share = crc32(article_id.encode()) % 100
    return "train" if share < 70 else "dev" if share < 85 else "test"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--out", type=Path, default=SHIPPED)
    options = parser.parse_args()
    options.out.write_bytes(train(list(read_corpus(options.data).values()), read_names(options.data)).to_bytes())
    print(f"Wrote {options.out.stat().st_size:,} bytes to {options.out}.")


if __name__ == "__main__":
    main()
