from django import template

from markets.models import Market

register = template.Library()


@register.filter
def forecast_in_words(market: Market) -> str:
    return market.question.describe(market.book().prices)
