from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0002_default_codebook"),
    ]

    operations = [
        migrations.AddField(
            model_name="author",
            name="investigator",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="decision",
            name="kind",
            field=models.CharField(
                choices=[
                    ("adjudicate", "Adjudicate"),
                    ("same", "Same"),
                    ("different", "Different"),
                    ("unsure", "Unsure"),
                    ("accept", "Accept"),
                    ("eject", "Eject"),
                    ("split", "Split"),
                    ("merge", "Merge"),
                    ("rename", "Rename"),
                    ("type", "Type"),
                    ("link", "Link"),
                    ("parent", "Parent"),
                    ("mark", "Mark"),
                    ("gold", "Gold"),
                    ("assign", "Assign"),
                    ("defer", "Defer"),
                    ("undo", "Undo"),
                ],
                max_length=20,
            ),
        ),
    ]
