from collections.abc import Collection

from curation.models import Article
from linking.text.elsewhere import only_points_elsewhere


def pointing_elsewhere(article_ids: Collection[int] | None = None) -> set[int]:
    """The articles whose statement seems only to point to disclosure forms held elsewhere, whatever was coded."""
    articles = Article.objects.all() if article_ids is None else Article.objects.filter(id__among=article_ids)
    return {pk for pk, text in articles.values_list("id", "statement").iterator(250) if only_points_elsewhere(text)}
