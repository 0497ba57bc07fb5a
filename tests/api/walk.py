"""Asks every route that takes a token, as one person."""

import json
from itertools import product

from django.db import transaction
from django.urls import resolve

from curation.queries.exports import EXPORTS
from tests.api.calling import Api, reconciliation_address
from tests.curation.walk import patterns, readable, takes_token


def walk_api(user, ids, word):
    """Each answer by its request, and the routes that gave a real one. `ids` and `word` are tried wherever they fit."""
    api, token, answers, reached = Api(user), reconciliation_address(user).split("/")[2], {}, set()
    searches = {"q": word.lower(), "prefix": word.lower(), "queries": json.dumps({"0": {"query": word.lower()}})}
    tried = [*searches.items(), *product(("article", "article_id", "name", "cluster"), ids), ("coder", "coder")]
    tried.append(("page_size", 1000))

    def ask(address, is_post, given):
        with transaction.atomic():
            response = (api.post if is_post else api.get)(address, **given)
            answers[address, str(given)] = readable(response.getvalue())
            transaction.set_rollback(True)
        assert response.status_code < 500 and response.status_code != 401, address
        # An empty body is enough to see what a write answers.
        if response.status_code in (200, 204) or (is_post and response.status_code == 400):
            reached.add(resolve(address).route)

    for route, pattern in patterns():
        if takes_token(pattern):
            view = pattern.callback.cls
            is_post = not hasattr(view, "get")
            # An endpoint refuses a field that it lacks, and that would show nothing.
            known = shape().fields if (shape := view.body if is_post else view.filters) else {}
            inputs = [{}, *({key: value} for key, value in tried if key in known)]
            for address, given in product(_addresses("/" + route.replace("<str:token>", token), ids), inputs):
                ask(address, is_post, given)
    return answers, reached


def _addresses(route, ids):
    if "<slug:what>" in route:
        return [f"/api/exports/{what}.{next(iter(export.formats))}" for what, export in EXPORTS.items()]
    return dict.fromkeys(route.replace("<int:pk>", str(each)) for each in ids)
