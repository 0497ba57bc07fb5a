from typing import Any

from django.db import migrations


def create_definitions(apps: Any, schema_editor: Any) -> None:
    create = apps.get_model("analysis", "TieDefinition").objects.create
    create(key="any_tie", name="Any tie", subjects="authors")
    create(key="industry_tie", name="Industry tie", subjects="authors", types=["corporation"])
    create(key="industry_funding", name="Industry funding", subjects="studies", types=["corporation"])


class Migration(migrations.Migration):
    dependencies = [("analysis", "0002_questions_and_full_text")]
    operations = [migrations.RunPython(create_definitions)]
