import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("participants", "0001_initial"),
        ("studies", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Instrument",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("definition", models.JSONField(default=dict)),
                ("version", models.PositiveIntegerField(default=1)),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                ("ready_made", models.CharField(blank=True, max_length=10)),
                ("import_report", models.JSONField(default=list)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="instruments",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Administration",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("definition", models.JSONField(default=dict)),
                ("version", models.PositiveIntegerField(default=1)),
                ("name", models.CharField(max_length=250)),
                ("items", models.JSONField(default=list)),
                ("tallies", models.JSONField(default=dict)),
                ("slug", models.CharField(max_length=32, null=True, unique=True)),
                (
                    "audience",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("participants", "People who have already joined this study"),
                            ("anyone", "Anyone with the link, once they have signed up and consented"),
                        ],
                        max_length=12,
                    ),
                ),
                ("is_open", models.BooleanField(default=False)),
                ("reminded_at", models.DateTimeField(null=True)),
                (
                    "instrument",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="administrations",
                        to="surveys.instrument",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Response",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("started", "Started"),
                            ("finished", "Finished"),
                            ("declined", "Skipped the rest"),
                            ("erased", "Withdrew"),
                        ],
                        default="started",
                        max_length=10,
                    ),
                ),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
                ("pages_done", models.PositiveIntegerField(default=0)),
                ("failed_checks", models.PositiveIntegerField(default=0)),
                ("answers", models.JSONField(default=dict)),
                ("passed_over", models.JSONField(default=list)),
                ("orders", models.JSONField(default=dict)),
                ("fields", models.JSONField(default=dict)),
                ("progress", models.JSONField(default=dict)),
                (
                    "administration",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="responses",
                        to="surveys.administration",
                    ),
                ),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="responses",
                        to="participants.participant",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("administration", "participant"), name="one_response_each"
                    )
                ],
            },
        ),
    ]
