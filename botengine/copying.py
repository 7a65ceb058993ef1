"""What a copy of an event takes along. See markets.event_day.copying."""

from botengine.claim_features import dossiers_of
from botengine.library import bots_of
from botengine.models import ClaimFeatures, EventBots
from markets.models import Event


def copy_choice_of_bots(source: Event, copy: Event) -> None:
    bots = bots_of(source)
    if bots.pk:
        chosen = {
            "stored_id": bots.stored_id,
            "name": bots.name,
            "shows_explanations": bots.shows_explanations,
        }
        EventBots.objects.update_or_create(event=copy, defaults=chosen)


def copy_features(source: Event, copy: Event) -> None:
    """A copy in another study has questions of its own, with the same keys."""
    originals = {
        dossier.question.key: dossier for dossier in dossiers_of(source.questions) if dossier.kept.pk
    }
    clones = []
    for blank in dossiers_of(copy.questions):
        if not blank.kept.pk and (original := originals.get(blank.question.key)):
            clone = original.kept
            clone.paper_name = (blank.question.paper.name or "") if original.paper_is_read else None
            clone.pk, clone.question = None, blank.question
            clones.append(clone)
    ClaimFeatures.objects.bulk_create(clones)


EVENT_COPIERS = [copy_choice_of_bots, copy_features]
