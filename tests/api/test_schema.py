import re
from pathlib import Path

import schemathesis
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from curation.api.reference import openapi
from curation.models import Decision
from curation.serializers import ACTIONS
from tests.api.calling import Api, reconciliation_address
from tests.site.test_access import API

EXAMPLES = 4


def test_the_schema_is_valid_and_whole(client, db):
    schema = client.get("/api/schema/").json()
    validate_schema(schema)
    assert not GENERATOR_STATS
    assert {re.sub(r"{\w+}", "1", path) for path in schema["paths"]} >= {url for url, _ in API}
    assert all(each["description"] for methods in schema["paths"].values() for each in methods.values())


def test_the_reference_lists_every_decision_and_needs_no_script(client, db):
    page = client.get("/api/").text
    assert all(f"/api/decisions/{action}/" in page for action in ACTIONS) and "names[].text" in page
    assert not re.search(r'style=|<style|(src|href)="(https?:)?//', page)


def test_schemathesis_finds_no_fault(live_server, study, admin):
    """Valid and invalid requests to every operation. Each answer must also be as the schema says."""
    headers = {"Authorization": f"Bearer {Api(admin).token}"}
    token, answered = reconciliation_address(admin).split("/")[2], set()
    checks = [not_a_server_error, response_schema_conformance, status_code_conformance]
    quick = settings(
        max_examples=EXAMPLES, database=None, deadline=None, phases=[Phase.generate], suppress_health_check=HealthCheck
    )

    def fuzz(operation, mode):
        @seed(1)
        @quick
        @given(operation.as_strategy(generation_mode=mode), st.integers(1, 4))
        def send(case, small_id):
            # A random token or id would get no further than 401 or 404.
            known = {"token": token} | ({"id": small_id} if mode == GenerationMode.POSITIVE else {})
            case.path_parameters = {key: known.get(key, value) for key, value in (case.path_parameters or {}).items()}
            answer = case.call(base_url=live_server.url, headers=headers)
            case.validate_response(answer, checks=checks)
            answered.update([operation.label] * (answer.status_code == 200))

        send()

    for result in schemathesis.openapi.from_dict(openapi()).get_all_operations():
        operation = result.ok()
        fuzz(operation, GenerationMode.POSITIVE)
        if operation.query or operation.body:
            fuzz(operation, GenerationMode.NEGATIVE)
    assert len(answered) > 20


def test_the_notebook_example_runs(live_server, study, curator, monkeypatch, capsys):
    monkeypatch.setenv("COI_TOKEN", Api(curator).token)
    [example] = re.findall(r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/api.md").read_text(), re.DOTALL)
    exec(example.replace("http://127.0.0.1:8000", live_server.url), {})
    assert "Zorvane" in capsys.readouterr().out and Decision.objects.standing().count() == 0 < Decision.objects.count()
