import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("markets", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Rehearsal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("people", models.PositiveIntegerField()),
                (
                    "skill",
                    models.CharField(
                        choices=[
                            ("guessing", "Guessing: their opinions have nothing to do with the outcomes"),
                            ("fair", "Fair: each rates a true claim above a false one 65 times in 100"),
                            ("good", "Good: 80 times in 100"),
                            ("expert", "Expert: 95 times in 100"),
                        ],
                        default="guessing",
                        max_length=10,
                    ),
                ),
                ("uses_recorded_outcomes", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "copy",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rehearsal",
                        to="markets.event",
                    ),
                ),
                (
                    "previewer",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="rehearsals",
                        to="markets.event",
                    ),
                ),
            ],
        ),
    ]
