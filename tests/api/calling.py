"""Call the API as a script would: with a token, and with no cookie or CSRF header."""

from uuid import uuid4

from django.test import Client
from django.urls import reverse

from curation.actions.tokens import make_token
from curation.models import Role, Token


class Api:
    def __init__(self, user=None, role=None, token=None):
        self.token = token or make_token(user, "A test", role or Role(user.role))
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.token}"})

    def get(self, url, **query):
        return self.client.get(url, query)

    def rows(self, url, **query):
        answer = self.get(url, **query)
        assert answer.status_code == 200, answer.text
        return answer.json()["results"]

    def post(self, url, **body):
        return self.client.post(url, body, "application/json")

    def decide(self, action, **body):
        return self.post(f"/api/decisions/{action}/", **{"key": uuid4().hex} | body)


def reconciliation_address(user):
    return reverse("reconcile", args=[make_token(user, "OpenRefine", Role.CODER, Token.Scope.RECONCILE)])
