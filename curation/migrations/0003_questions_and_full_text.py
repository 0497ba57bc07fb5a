import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0002_default_codebook"),
    ]

    operations = [
        migrations.CreateModel(
            name="Finding",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text_digest", models.CharField(max_length=16)),
                ("mentions", models.JSONField()),
                ("items", models.JSONField()),
                ("focus", models.BooleanField()),
                ("rule", models.TextField()),
                ("support", models.FloatField()),
                ("confidence", models.FloatField(db_index=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="FocusAnswer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("focus", models.BooleanField()),
            ],
        ),
        migrations.CreateModel(
            name="FocusReading",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("basis", models.JSONField()),
                ("matched", models.CharField(max_length=16)),
                ("texts", models.JSONField()),
                ("without_abstract", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="FocusRules",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("rules", models.TextField()),
                ("in_use", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="InvestigatorAnswer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("proposal", models.CharField(blank=True, max_length=32)),
                ("zones", models.JSONField(default=list)),
                ("names", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="InvestigatorSource",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("current", models.BooleanField(default=True)),
                ("file", models.CharField(blank=True, max_length=255)),
                ("digest", models.CharField(blank=True, max_length=32)),
                ("proposal", models.CharField(blank=True, max_length=32)),
                ("tagged", models.TextField(blank=True)),
                ("zones", models.JSONField(default=list)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Maker",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField()),
                ("terms", models.PositiveIntegerField()),
                ("guesses", models.JSONField(default=list)),
            ],
        ),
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
                ("position", models.PositiveIntegerField(default=0)),
            ],
            options={
                "ordering": ["position", "id"],
            },
        ),
        migrations.CreateModel(
            name="Readjudication",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("after", models.PositiveBigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Recoding",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("held_until", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Term",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("identifier", models.CharField(db_index=True, max_length=255)),
                ("names", models.JSONField()),
                ("kind", models.CharField(blank=True, max_length=100)),
                ("makers", models.JSONField(default=list)),
                ("removed", models.BooleanField(default=False)),
                ("folded", models.TextField()),
                ("has_maker", models.BooleanField(default=False)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="TermChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField()),
                ("before", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=300, unique=True)),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.RemoveIndex(
            model_name="article",
            name="article_by_status",
        ),
        migrations.RemoveIndex(
            model_name="cluster",
            name="cluster_queue",
        ),
        migrations.RemoveIndex(
            model_name="dyad",
            name="dyad_queue",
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
            name="builds_on",
            field=models.PositiveBigIntegerField(null=True),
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
            model_name="cluster",
            name="review",
            field=models.CharField(
                choices=[
                    ("waiting", "Waiting"),
                    ("deferred", "Deferred"),
                    ("accepted", "Accepted"),
                    ("needless", "Needs no review"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="codechange",
            name="code",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="changes", to="curation.code"
            ),
        ),
        migrations.AlterField(
            model_name="codechange",
            name="kind",
            field=models.CharField(
                choices=[
                    ("add", "Added"),
                    ("edit", "Edited"),
                    ("retire", "Retired"),
                    ("restore", "Restored"),
                    ("merge", "Merged"),
                    ("unmerge", "Unmerged"),
                    ("move", "Moved"),
                ],
                max_length=20,
            ),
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
                    ("focus", "Focus"),
                    ("maker", "Maker"),
                    ("assign", "Assign"),
                    ("investigators", "Investigators"),
                    ("defer", "Defer"),
                    ("recode", "Recode"),
                    ("readjudicate", "Adjudicate again"),
                    ("undo", "Undo"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="doubt",
            name="cluster",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="doubts",
                to="curation.cluster",
            ),
        ),
        migrations.AlterField(
            model_name="doubt",
            name="other",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="curation.cluster",
            ),
        ),
        migrations.AddIndex(
            model_name="article",
            index=models.Index(fields=["status", "id", "staged_by", "desk_only"], name="article_by_status"),
        ),
        migrations.AddIndex(
            model_name="article",
            index=models.Index(fields=["id", "staged_by", "desk_only"], name="article_in_order"),
        ),
        migrations.AddIndex(
            model_name="article",
            index=models.Index(
                condition=models.Q(("statement", "")), fields=["status"], name="article_without_statement"
            ),
        ),
        migrations.AddIndex(
            model_name="author",
            index=models.Index(condition=models.Q(("investigator", True)), fields=["article"], name="investigators"),
        ),
        migrations.AddIndex(
            model_name="cluster",
            index=models.Index(
                condition=models.Q(("live", True)), fields=["review", "-uses", "id", "live"], name="cluster_queue"
            ),
        ),
        migrations.AddIndex(
            model_name="cluster",
            index=models.Index(condition=models.Q(("live", True)), fields=["type", "live"], name="cluster_by_type"),
        ),
        migrations.AddIndex(
            model_name="cluster",
            index=models.Index(
                condition=models.Q(("live", True), ("type_source", "predicted")),
                fields=["type", "type_probability", "anchor", "size", "type_source", "live"],
                name="cluster_predicted",
            ),
        ),
        migrations.AddIndex(
            model_name="coding",
            index=models.Index(fields=["article", "coder"], name="coding_by_article"),
        ),
        migrations.AddIndex(
            model_name="doubt",
            index=models.Index(fields=["cluster", "probability", "other"], name="doubt_by_cluster"),
        ),
        migrations.AddIndex(
            model_name="doubt",
            index=models.Index(fields=["other", "probability"], name="doubt_by_other"),
        ),
        migrations.AddIndex(
            model_name="dyad",
            index=models.Index(fields=["run", "state", "name_a", "name_b", "unsure"], name="dyad_pairs"),
        ),
        migrations.AddIndex(
            model_name="dyad",
            index=models.Index(fields=["run", "state", "-pair_uses", "name_a", "name_b", "unsure"], name="dyad_queue"),
        ),
        migrations.AddIndex(
            model_name="dyad",
            index=models.Index(
                fields=["run", "state", "probability", "-pair_uses", "name_a", "name_b", "unsure"],
                name="dyad_least_likely",
            ),
        ),
        migrations.AddIndex(
            model_name="name",
            index=models.Index(
                condition=models.Q(("mark", ""), _negated=True), fields=["-uses", "id"], name="name_marked"
            ),
        ),
        migrations.AddIndex(
            model_name="placement",
            index=models.Index(
                condition=models.Q(("suspected_mark__gt", "")), fields=["run", "suspected_mark"], name="suspects"
            ),
        ),
        migrations.AddField(
            model_name="finding",
            name="article",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="findings", to="curation.article"
            ),
        ),
        migrations.AddField(
            model_name="finding",
            name="staged_by",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="curation.job",
            ),
        ),
        migrations.AddField(
            model_name="focusanswer",
            name="article",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="curation.article"
            ),
        ),
        migrations.AddField(
            model_name="focusanswer",
            name="decision",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="focus_answers", to="curation.decision"
            ),
        ),
        migrations.AddField(
            model_name="focusrules",
            name="job",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="curation.job"),
        ),
        migrations.AddField(
            model_name="investigatoranswer",
            name="decision",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="investigators", to="curation.decision"
            ),
        ),
        migrations.AddField(
            model_name="investigatorsource",
            name="article",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="investigator_sources",
                to="curation.article",
            ),
        ),
        migrations.AddField(
            model_name="investigatorsource",
            name="staged_by",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="curation.job",
            ),
        ),
        migrations.AddField(
            model_name="investigatoranswer",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="answers", to="curation.investigatorsource"
            ),
        ),
        migrations.AddField(
            model_name="codechange",
            name="question",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="changes", to="curation.question"
            ),
        ),
        migrations.AddField(
            model_name="readjudication",
            name="article",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="readjudications", to="curation.article"
            ),
        ),
        migrations.AddField(
            model_name="readjudication",
            name="decision",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="readjudications", to="curation.decision"
            ),
        ),
        migrations.AddField(
            model_name="recoding",
            name="article",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="recodings", to="curation.article"
            ),
        ),
        migrations.AddField(
            model_name="recoding",
            name="coder",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="recoding",
            name="coding",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="curation.coding",
            ),
        ),
        migrations.AddField(
            model_name="recoding",
            name="decision",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="recodings",
                to="curation.decision",
            ),
        ),
        migrations.AddField(
            model_name="recoding",
            name="holder",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="recoding",
            name="start",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="curation.coding"
            ),
        ),
        migrations.AddField(
            model_name="term",
            name="staged_by",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="curation.job",
            ),
        ),
        migrations.AddField(
            model_name="focusanswer",
            name="term",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="curation.term"),
        ),
        migrations.AddField(
            model_name="finding",
            name="term",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="findings", to="curation.term"
            ),
        ),
        migrations.AddField(
            model_name="termchange",
            name="term",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="changes", to="curation.term"
            ),
        ),
        migrations.AddField(
            model_name="termchange",
            name="user",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddIndex(
            model_name="investigatorsource",
            index=models.Index(
                condition=models.Q(("staged_by__isnull", False)), fields=["staged_by"], name="investigatorsource_staged"
            ),
        ),
        migrations.AddIndex(
            model_name="investigatorsource",
            index=models.Index(fields=["article", "current", "staged_by", "proposal"], name="investigators_queue"),
        ),
        migrations.AddIndex(
            model_name="term",
            index=models.Index(
                condition=models.Q(("staged_by__isnull", False)), fields=["staged_by"], name="term_staged"
            ),
        ),
        migrations.AddIndex(
            model_name="focusanswer",
            index=models.Index(fields=["article", "term"], name="focus_answer_by_article"),
        ),
        migrations.AddIndex(
            model_name="finding",
            index=models.Index(
                condition=models.Q(("staged_by__isnull", False)), fields=["staged_by"], name="finding_staged"
            ),
        ),
    ]
