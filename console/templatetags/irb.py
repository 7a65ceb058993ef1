import re

from django import template
from django.utils.safestring import SafeString, mark_safe

from studies.templatetags.shell import markdown

register = template.Library()


@register.filter
def inset(text: str) -> SafeString:
    """Markdown whose headings rank below those of the packet around it."""
    return mark_safe(
        re.sub(r"<(/?)h([1-6])>", lambda tag: f"<{tag[1]}h{min(6, max(4, int(tag[2]) + 2))}>", markdown(text))
    )
