import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("markets", "0001_initial"),
        ("studies", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="StoredPopulation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sha256", models.CharField(max_length=64, unique=True)),
                ("content", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="ClaimFeatures",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "paper_name",
                    models.CharField(help_text="The file that was read.", max_length=255, null=True),
                ),
                ("paper_error", models.TextField(blank=True)),
                ("from_paper", models.JSONField(default=dict)),
                ("doi_in_paper", models.TextField(blank=True)),
                ("tests", models.JSONField(default=list)),
                (
                    "chosen_test",
                    models.PositiveIntegerField(help_text="Which of `tests` is the claim's own.", null=True),
                ),
                ("doi", models.TextField(blank=True, help_text="The DOI that was looked up.")),
                ("as_of", models.DateField(null=True)),
                ("from_services", models.JSONField(default=dict)),
                ("service_notes", models.JSONField(default=list)),
                (
                    "corrections",
                    models.JSONField(default=dict, help_text="By feature; null makes it missing."),
                ),
                (
                    "question",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="features",
                        to="markets.question",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="EventBots",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        blank=True, help_text="Empty for the shipped population.", max_length=100
                    ),
                ),
                ("shows_explanations", models.BooleanField(default=False)),
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="bots", to="markets.event"
                    ),
                ),
                (
                    "stored",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="in_events",
                        to="botengine.storedpopulation",
                        to_field="sha256",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TrainingTable",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("size", models.PositiveIntegerField()),
                ("claims", models.JSONField(help_text="The fields of each markets.claims.Claim.")),
                ("outcomes", models.JSONField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="training_tables",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StudyPopulation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("design", models.CharField(max_length=20)),
                ("claims", models.PositiveIntegerField()),
                ("brier", models.FloatField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "stored",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="in_studies",
                        to="botengine.storedpopulation",
                        to_field="sha256",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="populations",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("study", "stored"), name="one_entry_per_population")
                ],
            },
        ),
    ]
