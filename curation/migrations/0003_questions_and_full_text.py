from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0002_default_codebook"),
    ]

    operations = [
        migrations.CreateModel(
            name="Question",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("about", models.CharField(choices=[("article", "Article"), ("relation", "Relation")], max_length=20)),
                (
                    "form",
                    models.CharField(
                        choices=[("choice", "Choice"), ("number", "Number"), ("text", "Text")], max_length=20
                    ),
                ),
                ("key", models.CharField(max_length=32, unique=True)),
                ("label", models.CharField(max_length=200)),
                ("definition", models.TextField(blank=True)),
                ("choices", models.JSONField(default=list)),
                ("default", models.CharField(blank=True, max_length=200)),
                ("asked_if", models.JSONField(default=dict)),
                ("required", models.BooleanField(default=False)),
                ("retired", models.BooleanField(default=False)),
                ("added_in", models.PositiveIntegerField(default=1)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=300, unique=True)),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.AddField(
            model_name="author",
            name="accepted",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="author",
            name="investigator",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="code",
            name="added_in",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="coding",
            name="answers",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="coding",
            name="reread",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="relation",
            name="answers",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="settlement",
            name="answers",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="settlement",
            name="codebook_version",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="settlement",
            name="disputed_answers",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="settlement",
            name="either",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="settlement",
            name="tie_answers",
            field=models.JSONField(default=list),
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
        migrations.AddIndex(
            model_name="author",
            index=models.Index(condition=models.Q(("investigator", True)), fields=["article"], name="investigators"),
        ),
    ]
