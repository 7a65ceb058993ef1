from django import template

from botengine.library import bots_of, population_at
from botengine.population.record import Card
from markets.models import Event

register = template.Library()


@register.simple_tag
def card_of(event: Event) -> Card:
    return population_at(bots_of(event).stored_id).card
