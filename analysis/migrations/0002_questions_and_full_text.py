import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("analysis", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Bundle",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("as_of", models.DateTimeField()),
                ("size", models.PositiveBigIntegerField()),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="TieDefinition",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=24, unique=True)),
                ("name", models.CharField(max_length=100)),
                (
                    "subjects",
                    models.CharField(
                        blank=True,
                        choices=[("", "An author or the study"), ("authors", "An author"), ("studies", "The study")],
                        max_length=10,
                    ),
                ),
                ("relationships", models.JSONField(default=list)),
                ("other_relationships", models.BooleanField(default=False)),
                ("types", models.JSONField(default=list)),
                ("conditions", models.JSONField(default=list)),
                ("retired", models.BooleanField(default=False)),
                ("version", models.PositiveIntegerField(default=1)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="influencerun",
            name="at_publication",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="influencerun",
            name="definition",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="influencerun",
            name="investigators",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="DefinitionChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField()),
                ("before", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "definition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="changes", to="analysis.tiedefinition"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("definition", "version"), name="one_change_per_version")
                ],
            },
        ),
    ]
