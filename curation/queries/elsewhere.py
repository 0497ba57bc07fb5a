from collections.abc import Collection

from curation.models import Article
from linking.text.elsewhere import only_points_elsewhere

# By the hash of a statement, so that the texts are not kept. The Results page asks about all of them every time.
_verdicts: dict[int, bool] = {}


def pointing_elsewhere(article_ids: Collection[int] | None = None) -> set[int]:
    """The articles whose statement seems only to point to disclosure forms held elsewhere, whatever was coded."""
    articles = Article.objects.all() if article_ids is None else Article.objects.filter(id__among=article_ids)
    return {pk for pk, text in articles.values_list("id", "statement").iterator(250) if _judged(text)}


def _judged(statement: str) -> bool:
    if (key := hash(statement)) not in _verdicts:
        _verdicts[key] = only_points_elsewhere(statement)
    return _verdicts[key]
