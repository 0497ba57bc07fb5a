import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="AgreementReport",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.CharField(max_length=200)),
                ("groups", models.JSONField()),
                ("behind", models.JSONField()),
                ("created_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="InfluenceRun",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("published", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("seed", models.PositiveBigIntegerField()),
                ("graphs", models.PositiveIntegerField()),
                ("minimum", models.PositiveIntegerField()),
                ("roll_up", models.BooleanField(default=False)),
                ("basis", models.JSONField()),
                ("caveats", models.JSONField(default=list)),
                ("coverage", models.JSONField(default=list)),
                ("types", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="Efficiency",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("year", models.PositiveSmallIntegerField()),
                ("cluster", models.BigIntegerField()),
                ("name", models.TextField()),
                ("type", models.CharField(blank=True, max_length=200)),
                ("type_source", models.CharField(blank=True, max_length=20)),
                ("broad_type", models.CharField(blank=True, max_length=200)),
                ("authors", models.JSONField()),
                ("engagements", models.PositiveIntegerField()),
                ("total", models.PositiveIntegerField()),
                ("optimal", models.PositiveIntegerField()),
                ("degree_mean", models.FloatField()),
                ("degree_deviation", models.FloatField()),
                ("degree_p", models.FloatField()),
                ("degree_adjusted_p", models.FloatField(null=True)),
                ("semi_mean", models.FloatField()),
                ("semi_deviation", models.FloatField()),
                ("semi_p", models.FloatField()),
                ("semi_adjusted_p", models.FloatField(null=True)),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="efficiencies",
                        to="analysis.influencerun",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["run", "-engagements"], name="efficiency_by_engagements")],
            },
        ),
    ]
