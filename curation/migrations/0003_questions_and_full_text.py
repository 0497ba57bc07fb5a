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
    ]
