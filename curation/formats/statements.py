"""Statements with their authors, for the commands that need no study."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from curation.formats import limits
from curation.formats.column_meanings import ColumnMeanings
from curation.formats.layouts import AUTHORS, FLAT
from curation.formats.problems import BadInput, quoted
from curation.formats.study_files import read_paths


class ListedArticle(NamedTuple):
    identifier: str
    statement: str
    # Names by identifier. The name stands in for a missing one, since a blank would mean the study.
    authors: dict[str, str]


def read_statements(paths: Sequence[Path], meanings: ColumnMeanings | None = None) -> list[ListedArticle]:
    """Authors of articles that are not among the statements are passed over."""
    batch, files = read_paths(paths, meanings=meanings), " and ".join(dict.fromkeys(path.name for path in paths))
    articles = {
        identifier: ListedArticle(identifier, unicodedata.normalize("NFC", record.statement), {})
        for identifier, record in batch.articles.items()
        if record.statement is not None
    }
    if not articles:
        raise BadInput(f"{files}: there are no statements. They need the columns article_id and statement.")
    if not any(table.kind in (AUTHORS, FLAT) for table in batch.tables):
        raise BadInput(f"{files}: there is no table of authors. It needs the columns article_id and author_name.")
    if batch.authors and not any(author.article in articles for author in batch.authors):
        raise BadInput(f"{files}: no author's article_id, such as {quoted(batch.authors[0].article)}, has a statement.")
    if batch.authors and not any(author.name for author in batch.authors):
        raise BadInput(f"{files}: no author has a name. Authors are found by the column author_name.")
    for author in batch.authors:
        if (article := articles.get(author.article)) and author.name:
            article.authors.setdefault(author.identifier or author.name, author.name)
            if len(article.authors) > limits.AUTHORS_PER_ARTICLE:
                most = f"{limits.AUTHORS_PER_ARTICLE:,}"
                raise BadInput(f"{author.place}: article {quoted(author.article)} has more than {most} authors.")
    return list(articles.values())
