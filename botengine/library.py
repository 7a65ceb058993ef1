"""A study's populations: training them, bringing them in, and giving one to an event."""

import hashlib
from functools import cache, lru_cache

from django.db import transaction
from django.utils.translation import gettext as _

from botengine.models import EventBots, StoredPopulation, StudyPopulation, TrainingTable
from botengine.population.population import SHIPPED, Design, Population, shipped_population
from botengine.population.training import check_outcomes, train
from markets.claims import Claim, ClaimsTable
from markets.lifecycle import require_state
from markets.locks import lock_event
from markets.models import Event, EventState
from studies.errors import Refused
from studies.models import Job, Study, User
from studies.tables.reader import Table
from studies.trail import record

CHOOSING_STATES = (EventState.DRAFT, EventState.SCHEDULED)


def _sha256(content: str) -> str:
    return hashlib.sha256(content.encode()).hexdigest()


def _store(content: str) -> str:
    sha256 = _sha256(content)
    StoredPopulation.objects.bulk_create(
        [StoredPopulation(sha256=sha256, content=content)], ignore_conflicts=True
    )
    return sha256


@lru_cache(maxsize=8)
def population_at(sha256: str | None) -> Population:
    """None is the shipped one."""
    if sha256 is None or sha256 == _shipped_sha256():
        return shipped_population()
    return Population.from_json(
        StoredPopulation.objects.get(sha256=sha256).content, _("The stored population")
    )


@cache
def _shipped_sha256() -> str:
    return _sha256(SHIPPED.read_text(encoding="utf-8"))


def bots_of(event: Event) -> EventBots:
    return EventBots.objects.filter(event=event).first() or EventBots(event_id=event.pk)


def freeze_population(event: Event) -> str:
    """At opening: keep the event's file, for a later release may ship another. Returns its hash."""
    bots = bots_of(event)
    if bots.stored_id is None:
        bots.stored_id = _store(SHIPPED.read_text(encoding="utf-8"))
        bots.save()
    return bots.stored_id


@transaction.atomic
def choose_bots(
    event: Event, sha256: str | None, name: str, shows_explanations: bool, by: User | None
) -> None:
    lock_event(event)
    require_state(event, *CHOOSING_STATES)
    chosen = {"stored_id": sha256, "name": name, "shows_explanations": shows_explanations}
    EventBots.objects.update_or_create(event=event, defaults=chosen)
    record(event.study, by, "bots chosen", event=event.pk, population=sha256, explanations=shows_explanations)


@transaction.atomic
def add_population(study: Study, population: Population, name: str, by: User | None) -> StudyPopulation:
    """Adding the same file again only renames it."""
    card = population.card
    summary = {
        "name": name,
        "design": population.design,
        "claims": card.claims,
        "brier": card.by_paper and card.by_paper.bots.brier,
    }
    sha256 = _store(population.to_json())
    stored = StoredPopulation.objects.only("sha256").get(sha256=sha256)
    entry = StudyPopulation.objects.update_or_create(study=study, stored=stored, defaults=summary)[0]
    record(study, by, "population added", population=sha256)
    return entry


@transaction.atomic
def remove_population(entry: StudyPopulation, by: User) -> None:
    """Events that have it keep it."""
    record(entry.study, by, "population removed", population=entry.stored_id)
    entry.delete()
    StoredPopulation.objects.filter(sha256=entry.stored_id, in_studies=None, in_events=None).delete()


def add_training_table(study: Study, table: ClaimsTable, by: User) -> TrainingTable:
    check_outcomes(table)
    rows = [(vars(claim), y) for claim, y in zip(table.claims, table.outcomes, strict=True) if y is not None]
    claims, outcomes = zip(*rows, strict=True)
    record(study, by, "training table added", rows=len(rows))
    return study.training_tables.create(
        name=table.source.name[:255], size=len(rows), claims=claims, outcomes=outcomes
    )


def train_population(job: Job, table_id: int, name: str, design: Design, seed: int, credit: str) -> str:
    kept = TrainingTable.objects.filter(pk=table_id).first()
    if kept is None:
        raise Refused(_("The table was deleted before training began."))
    table = ClaimsTable([Claim(**facts) for facts in kept.claims], kept.outcomes, Table(kept.name, {}, []))
    population = train(table, seed, design, credit, job.report)
    return add_population(kept.study, population, name, job.started_by).get_absolute_url()
