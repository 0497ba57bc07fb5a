import django.contrib.auth.models
import django.contrib.auth.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Article",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("identifier", models.CharField(max_length=255, unique=True)),
                ("statement", models.TextField()),
                ("fields", models.JSONField(default=dict)),
                ("required_codings", models.PositiveSmallIntegerField(null=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "Waiting for codings"),
                            ("single", "Coded once"),
                            ("agreed", "Coders agree"),
                            ("disputed", "To adjudicate"),
                            ("adjudicated", "Adjudicated"),
                        ],
                        default="open",
                        max_length=20,
                    ),
                ),
                ("desk_only", models.BooleanField(default=False)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Cluster",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("live", models.BooleanField(default=True)),
                ("canonical_name", models.TextField()),
                ("type", models.CharField(blank=True, max_length=200)),
                (
                    "type_source",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("decided", "Set by a person"),
                            ("coded", "The coders’ majority"),
                            ("predicted", "Predicted from its names"),
                        ],
                        max_length=20,
                    ),
                ),
                ("type_probability", models.FloatField(default=0)),
                ("size", models.PositiveIntegerField()),
                ("parts", models.PositiveIntegerField(default=1)),
                ("uses", models.PositiveIntegerField()),
                (
                    "review",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("deferred", "Deferred"),
                            ("accepted", "Accepted"),
                            ("needless", "Needless"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "link",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "no link"),
                            ("doubtful", "not linked yet"),
                            ("automatic", "linked automatically"),
                            ("confirmed", "link confirmed"),
                            ("absent", "not in the registry"),
                            ("withdrawn", "record withdrawn"),
                        ],
                        max_length=20,
                    ),
                ),
                ("registry_id", models.CharField(blank=True, max_length=200)),
            ],
        ),
        migrations.CreateModel(
            name="GoldCluster",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "origin",
                    models.CharField(
                        choices=[("drawn", "Drawn"), ("picked", "Picked"), ("loaded", "Loaded")], max_length=20
                    ),
                ),
                ("source", models.TextField()),
                ("drawn_type", models.CharField(blank=True, max_length=200)),
                ("drawn_from", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="GoldScope",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("ranges", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="SignInAttempt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name_digest", models.CharField(max_length=64)),
                ("address", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("first_name", models.CharField(blank=True, max_length=150, verbose_name="first name")),
                ("last_name", models.CharField(blank=True, max_length=150, verbose_name="last name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                ("date_joined", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined")),
                (
                    "role",
                    models.PositiveSmallIntegerField(choices=[(1, "Coder"), (2, "Curator"), (3, "Admin")], default=1),
                ),
                ("imported", models.BooleanField(default=False)),
                ("is_model", models.BooleanField(default=False)),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="Audit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(choices=[("dyads", "automatic dyads"), ("merges", "merges")], max_length=20)),
                ("seed", models.PositiveIntegerField()),
                ("size", models.PositiveIntegerField()),
                ("population", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "drawn_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AuditItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "article",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="curation.article"
                    ),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="curation.audit",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AuthorJoin",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("summary", models.TextField()),
                ("groups", models.JSONField(default=list)),
                (
                    "undoes",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="undone_by",
                        to="curation.authorjoin",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, unique=True)),
                ("required_codings", models.PositiveSmallIntegerField(default=2)),
                ("double_share", models.PositiveSmallIntegerField(default=100)),
                (
                    "suggestions",
                    models.CharField(
                        choices=[("nobody", "Nobody"), ("one", "One of the two coders"), ("both", "Both coders")],
                        default="nobody",
                        max_length=10,
                    ),
                ),
                ("practice", models.BooleanField(default=False)),
                ("coders", models.ManyToManyField(blank=True, related_name="batches", to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.AddField(
            model_name="article",
            name="batch",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="articles", to="curation.batch"
            ),
        ),
        migrations.CreateModel(
            name="Code",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("relationship", "Relationship"), ("organisation", "Organisation")], max_length=20
                    ),
                ),
                ("key", models.CharField(max_length=200)),
                ("label", models.CharField(max_length=200)),
                ("definition", models.TextField(blank=True)),
                ("examples", models.JSONField(default=list)),
                ("aliases", models.JSONField(default=list)),
                ("about_study", models.BooleanField(default=False)),
                ("retired", models.BooleanField(default=False)),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="curation.code"
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="curation.code"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="CodeChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("add", "Added"),
                            ("edit", "Edited"),
                            ("retire", "Retired"),
                            ("restore", "Restored"),
                            ("merge", "Merged"),
                            ("unmerge", "Unmerged"),
                        ],
                        max_length=20,
                    ),
                ),
                ("before", models.JSONField(default=dict)),
                ("after", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "code",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="changes", to="curation.code"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Coding",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_consensus", models.BooleanField(default=False)),
                ("current", models.BooleanField(default=True)),
                ("settles", models.JSONField(default=list)),
                ("assisted", models.BooleanField(default=False)),
                ("blind", models.BooleanField(default=True)),
                ("codebook_version", models.PositiveIntegerField()),
                ("source", models.CharField(blank=True, max_length=255)),
                ("digest", models.CharField(blank=True, max_length=32)),
                ("fields", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField()),
                ("note", models.TextField(blank=True)),
                ("seconds", models.PositiveIntegerField(null=True)),
                ("key", models.CharField(blank=True, max_length=80)),
                (
                    "article",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="codings", to="curation.article"
                    ),
                ),
                (
                    "coder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="codings", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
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
                            ("mark", "Mark"),
                            ("gold", "Gold"),
                            ("assign", "Assign"),
                            ("defer", "Defer"),
                            ("undo", "Undo"),
                        ],
                        max_length=20,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("key", models.CharField(max_length=80, unique=True)),
                ("summary", models.TextField()),
                ("together", models.JSONField(default=list)),
                ("apart", models.JSONField(default=list)),
                ("about", models.JSONField(default=list)),
                ("value", models.TextField(blank=True)),
                ("credits", models.JSONField(default=list)),
                ("bulk", models.JSONField(default=list)),
                ("article_ids", models.JSONField(default=list)),
                ("clusters_before", models.JSONField(default=list)),
                ("overrides", models.JSONField(default=list)),
                (
                    "article",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to="curation.article",
                    ),
                ),
                (
                    "audit_item",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to="curation.audititem",
                    ),
                ),
                (
                    "consensus",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to="curation.coding",
                    ),
                ),
                (
                    "undoes",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="undone_by",
                        to="curation.decision",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="GoldSearch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("query", models.TextField()),
                ("method", models.CharField(blank=True, max_length=20)),
                ("found", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "cluster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="searches", to="curation.goldcluster"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="GoldStep",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("live", models.BooleanField(null=True)),
                ("label", models.TextField(blank=True)),
                ("type", models.CharField(blank=True, max_length=200)),
                ("roles", models.JSONField(default=dict)),
                (
                    "cluster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="steps", to="curation.goldcluster"
                    ),
                ),
                (
                    "decision",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="gold_step",
                        to="curation.decision",
                    ),
                ),
                (
                    "scope",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="curation.goldscope",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("role", models.PositiveSmallIntegerField(choices=[(1, "Coder"), (2, "Curator"), (3, "Admin")])),
                ("note", models.CharField(blank=True, max_length=150)),
                ("expires_at", models.DateTimeField()),
                ("used_at", models.DateTimeField(null=True)),
                (
                    "invited_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=40)),
                ("function", models.CharField(max_length=200)),
                ("parameters", models.JSONField(default=dict)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=20,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("cancel_requested", models.BooleanField(default=False)),
                ("stage", models.CharField(blank=True, max_length=200)),
                ("progress", models.FloatField(default=0)),
                ("log", models.TextField(blank=True)),
                ("outcome", models.TextField(blank=True)),
                ("result", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("started_at", models.DateTimeField(null=True)),
                ("heartbeat_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "started_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="HIndex",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("author", models.CharField(max_length=1300)),
                ("year", models.PositiveSmallIntegerField()),
                ("value", models.PositiveSmallIntegerField()),
                (
                    "staged_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="curation.job",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="coding",
            name="staged_by",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="curation.job",
            ),
        ),
        migrations.CreateModel(
            name="Author",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("identifier", models.CharField(db_index=True, max_length=1300)),
                ("name", models.CharField(blank=True, max_length=1000)),
                ("position", models.PositiveIntegerField(null=True)),
                ("fields", models.JSONField(default=dict)),
                ("added", models.BooleanField(default=False)),
                ("desk_only", models.BooleanField(default=False)),
                (
                    "article",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="authors",
                        to="curation.article",
                    ),
                ),
                (
                    "staged_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="curation.job",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="article",
            name="staged_by",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="curation.job",
            ),
        ),
        migrations.CreateModel(
            name="Name",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField()),
                ("digest", models.CharField(max_length=32, unique=True)),
                ("folded", models.TextField()),
                ("looks_like_placeholder", models.BooleanField(default=False)),
                ("uses", models.PositiveIntegerField(default=0)),
                ("verbatim", models.BooleanField(default=False)),
                ("coded_type", models.CharField(blank=True, max_length=200)),
                ("first_article", models.BigIntegerField(null=True)),
                ("type_votes", models.JSONField(default=dict)),
                (
                    "mark",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "One organisation"),
                            ("placeholder", "Placeholder"),
                            ("ambiguous", "Ambiguous"),
                            ("joint", "Joint"),
                        ],
                        max_length=20,
                    ),
                ),
                ("credits", models.JSONField(default=list)),
                (
                    "cluster",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="names",
                        to="curation.cluster",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mention",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "decision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="mentions", to="curation.decision"
                    ),
                ),
                (
                    "name",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="mentions",
                        to="curation.name",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Doubt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reasons", models.TextField(blank=True)),
                ("probability", models.FloatField()),
                ("gain", models.FloatField()),
                (
                    "cluster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="doubts", to="curation.cluster"
                    ),
                ),
                (
                    "other",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="curation.cluster"
                    ),
                ),
                (
                    "name",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="curation.name",
                    ),
                ),
                (
                    "other_name",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="curation.name",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="cluster",
            name="anchor",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="curation.name"),
        ),
        migrations.AddField(
            model_name="audititem",
            name="name_a",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="curation.name"),
        ),
        migrations.AddField(
            model_name="audititem",
            name="name_b",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="curation.name"),
        ),
        migrations.CreateModel(
            name="Registry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("release", models.CharField(max_length=255)),
                ("size", models.PositiveIntegerField()),
                (
                    "job",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="curation.job"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RegistryIndex",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("content", models.BinaryField()),
                (
                    "registry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="curation.registry"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RegistryRecord",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("identifier", models.CharField(max_length=200)),
                ("current", models.CharField(blank=True, max_length=200)),
                ("name", models.TextField()),
                ("other_names", models.JSONField(default=list)),
                ("place", models.TextField(blank=True)),
                ("types", models.JSONField(default=list)),
                ("status", models.CharField(max_length=20)),
                ("parents", models.JSONField(default=list)),
                ("successors", models.JSONField(default=list)),
                ("ancestors", models.JSONField(default=list)),
                ("popularity", models.FloatField()),
                ("folded", models.TextField()),
                (
                    "registry",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="curation.registry",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Relation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("typed", models.TextField(blank=True)),
                ("span_start", models.PositiveIntegerField(null=True)),
                ("span_end", models.PositiveIntegerField(null=True)),
                ("fields", models.JSONField(default=dict)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="relations",
                        to="curation.author",
                    ),
                ),
                (
                    "coding",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="relations", to="curation.coding"
                    ),
                ),
                (
                    "name",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="relations",
                        to="curation.name",
                    ),
                ),
                (
                    "organisation_type",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="curation.code",
                    ),
                ),
                (
                    "relationship",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="curation.code",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("retrain", "Retrain"), ("recluster", "Recluster"), ("suggester", "Suggester")],
                        max_length=20,
                    ),
                ),
                ("published", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("data_version", models.PositiveIntegerField()),
                ("settings", models.JSONField(default=dict)),
                ("wordings", models.JSONField(default=list)),
                ("model", models.JSONField(null=True)),
                ("version", models.CharField(blank=True, max_length=40)),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="runs", to="curation.job"
                    ),
                ),
                (
                    "linker",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="curation.run"
                    ),
                ),
                (
                    "registry",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="curation.registry"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Placement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("group", models.BigIntegerField()),
                ("group_uses", models.PositiveIntegerField()),
                ("uses", models.PositiveIntegerField()),
                ("joined_to", models.BigIntegerField(null=True)),
                ("level", models.FloatField()),
                ("neighbours", models.JSONField(default=list)),
                ("types", models.JSONField(default=dict)),
                ("links", models.JSONField(default=list)),
                ("suspected_mark", models.CharField(blank=True, max_length=20)),
                ("looked_up", models.JSONField(default=list)),
                ("records", models.JSONField(default=list)),
                ("meanings", models.JSONField(default=list)),
                (
                    "name",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="placements",
                        to="curation.name",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="placements",
                        to="curation.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Measurement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("gold_digest", models.CharField(max_length=32)),
                ("scores", models.JSONField()),
                ("placements", models.JSONField(null=True)),
                ("sweep", models.JSONField()),
                (
                    "job",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="curation.job"),
                ),
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="measurement", to="curation.run"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Dyad",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("probability", models.FloatField(null=True)),
                ("confident", models.BooleanField()),
                ("reasons", models.JSONField(default=list)),
                ("pair_uses", models.PositiveIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("automatic", "Automatic"),
                            ("confirmed", "Confirmed"),
                            ("doubtful", "Doubtful"),
                            ("rejected", "Rejected"),
                        ],
                        max_length=20,
                    ),
                ),
                ("unsure", models.BooleanField(default=False)),
                (
                    "article",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="dyads", to="curation.article"
                    ),
                ),
                (
                    "name_a",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="curation.name"
                    ),
                ),
                (
                    "name_b",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="curation.name"
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="dyads",
                        to="curation.run",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="audit",
            name="run",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="audits", to="curation.run"
            ),
        ),
        migrations.CreateModel(
            name="Settlement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "basis",
                    models.CharField(
                        choices=[
                            ("consensus", "Consensus"),
                            ("only coding", "Only Coding"),
                            ("agreed", "Agreed"),
                            ("disputed article", "Disputed"),
                        ],
                        max_length=20,
                    ),
                ),
                ("coders", models.JSONField(default=list)),
                ("left_out", models.PositiveIntegerField(default=0)),
                ("ties", models.JSONField(default=list)),
                ("spellings", models.JSONField(default=list)),
                (
                    "article",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="settlement", to="curation.article"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("thresholds", models.JSONField(default=dict)),
                ("linkage", models.CharField(default="average", max_length=20)),
                ("tuned_on", models.JSONField(default=list)),
                ("codebook_version", models.PositiveIntegerField(default=1)),
                ("data_version", models.PositiveIntegerField(default=0)),
                ("coded_at", models.DateTimeField(null=True)),
                ("is_demo", models.BooleanField(default=False)),
                (
                    "grouping",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="curation.run"
                    ),
                ),
                (
                    "linker",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="curation.run"
                    ),
                ),
                (
                    "registry",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="curation.registry"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("label", models.CharField(max_length=150)),
                ("scope", models.CharField(choices=[("api", "The REST API"), ("rec", "OpenRefine")], max_length=3)),
                ("role", models.PositiveSmallIntegerField(choices=[(1, "Coder"), (2, "Curator"), (3, "Admin")])),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("last_used_on", models.DateField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tokens", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="UploadedFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=255)),
                ("content", models.BinaryField()),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="files", to="curation.upload"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("held_until", models.DateTimeField(null=True)),
                ("assisted", models.BooleanField(default=False)),
                ("skip_reason", models.TextField(blank=True)),
                ("draft", models.JSONField(null=True)),
                ("draft_version", models.CharField(blank=True, max_length=60)),
                (
                    "article",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="curation.article",
                    ),
                ),
                (
                    "coder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["coder", "held_until"], name="assignment_in_hand")],
                "constraints": [models.UniqueConstraint(fields=("article", "coder"), name="one_assignment")],
            },
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("queue", models.CharField(max_length=20)),
                ("item", models.CharField(max_length=50)),
                ("expires_at", models.DateTimeField()),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("queue", "item"), name="one_claim_per_item")],
            },
        ),
        migrations.AddConstraint(
            model_name="code",
            constraint=models.UniqueConstraint(fields=("kind", "key"), name="one_code_per_key"),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(fields=["kind", "id"], name="decision_by_kind"),
        ),
        migrations.AddIndex(
            model_name="hindex",
            index=models.Index(
                condition=models.Q(("staged_by__isnull", False)), fields=["staged_by"], name="hindex_staged"
            ),
        ),
        migrations.AddConstraint(
            model_name="hindex",
            constraint=models.UniqueConstraint(
                condition=models.Q(("staged_by", None)), fields=("author", "year"), name="one_h_index"
            ),
        ),
        migrations.AddIndex(
            model_name="coding",
            index=models.Index(
                condition=models.Q(("staged_by__isnull", False)), fields=["staged_by"], name="coding_staged"
            ),
        ),
        migrations.AddIndex(
            model_name="author",
            index=models.Index(
                condition=models.Q(("staged_by__isnull", False)), fields=["staged_by"], name="author_staged"
            ),
        ),
        migrations.AddConstraint(
            model_name="author",
            constraint=models.UniqueConstraint(fields=("article", "identifier"), name="author_once_per_article"),
        ),
        migrations.AddIndex(
            model_name="article",
            index=models.Index(
                condition=models.Q(("staged_by__isnull", False)), fields=["staged_by"], name="article_staged"
            ),
        ),
        migrations.AddIndex(
            model_name="article",
            index=models.Index(fields=["status", "id"], name="article_by_status"),
        ),
        migrations.AddConstraint(
            model_name="mention",
            constraint=models.UniqueConstraint(fields=("name", "decision"), name="one_mention"),
        ),
        migrations.AddIndex(
            model_name="doubt",
            index=models.Index(fields=["-gain", "name", "other_name"], name="doubt_queue"),
        ),
        migrations.AddIndex(
            model_name="cluster",
            index=models.Index(
                condition=models.Q(("live", True)), fields=["review", "-uses", "id"], name="cluster_queue"
            ),
        ),
        migrations.AddIndex(
            model_name="cluster",
            index=models.Index(condition=models.Q(("live", True)), fields=["-uses", "id"], name="cluster_ranking"),
        ),
        migrations.AddIndex(
            model_name="cluster",
            index=models.Index(fields=["registry_id"], name="cluster_by_record"),
        ),
        migrations.AddConstraint(
            model_name="audititem",
            constraint=models.UniqueConstraint(fields=("audit", "name_a", "name_b"), name="one_audit_item"),
        ),
        migrations.AddConstraint(
            model_name="registryrecord",
            constraint=models.UniqueConstraint(fields=("registry", "identifier"), name="one_registry_record"),
        ),
        migrations.AddIndex(
            model_name="placement",
            index=models.Index(fields=["run", "group"], name="placement_by_group"),
        ),
        migrations.AddIndex(
            model_name="placement",
            index=models.Index(fields=["run", "joined_to"], name="placement_by_parent"),
        ),
        migrations.AddConstraint(
            model_name="placement",
            constraint=models.UniqueConstraint(fields=("run", "name"), name="one_placement"),
        ),
        migrations.AddIndex(
            model_name="dyad",
            index=models.Index(fields=["run", "state", "unsure", "-pair_uses", "name_a", "name_b"], name="dyad_queue"),
        ),
        migrations.AddConstraint(
            model_name="dyad",
            constraint=models.UniqueConstraint(fields=("article", "name_a", "name_b", "run"), name="one_dyad"),
        ),
    ]
