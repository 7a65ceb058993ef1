"""Tags and filters that every template has."""

from datetime import datetime
from typing import Any

from django import forms, template
from django.utils import formats, timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from studies.access import holds, roles_in
from studies.declarations import declared
from studies.money import Micros, format_money
from studies.tabs import visible_tabs

register = template.Library()

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("image")


@register.filter
def money(micros: Micros, currency: str) -> str:
    return format_money(micros, currency)


@register.filter
def percent(probability: float) -> str:
    return f"{probability:.0%}"


@register.filter
def markdown(text: str) -> SafeString:
    """Markdown with any HTML in it left as text."""
    return mark_safe(_MARKDOWN.render(text))


@register.filter
def readers_time(moment: datetime) -> SafeString:
    """A time that the browser shows in its own zone."""
    fallback = formats.date_format(timezone.localtime(moment), "j M Y, H:i T")
    return format_html('<time datetime="{}" data-local>{}</time>', moment.isoformat(), fallback)


@register.filter
def control(field: forms.BoundField) -> SafeString:
    """A form field's widget with Bootstrap's class."""
    widget = field.field.widget
    if isinstance(widget, forms.CheckboxInput | forms.RadioSelect):
        style = "form-check-input"
    else:
        style = "form-select" if isinstance(widget, forms.Select) else "form-control"
    return field.as_widget(attrs={"class": f"{style} is-invalid" if field.errors else style})


@register.simple_tag(takes_context=True)
def tabs_of(context: Any, name: str, *url_arguments: int) -> list[dict[str, Any]]:
    return visible_tabs(context["request"], name, list(url_arguments))


@register.simple_tag(takes_context=True)
def panels(context: Any, name: str) -> SafeString:
    """Render the templates that apps list under `name` in `navigation.py`: how a page shows a higher layer."""
    engine = context.template.engine
    return mark_safe(
        "".join(engine.get_template(path).render(context) for path in declared("navigation", name))
    )


@register.filter
def has_role(request: Any, roles: str) -> bool:
    """`request|has_role:"manager finance"`; the owner has every role."""
    return holds(roles_in(request), roles.split())
