from typing import Any

from django import template
from django.db.models import QuerySet

from interviews.models import Interview
from interviews.models.scheduling import PENDING
from interviews.permissions import may_be_quoted
from participants.models import OptIn
from studies.models import User
from studies.tables.formats import Sheet, printed

register = template.Library()
register.filter(may_be_quoted)


@register.simple_tag
def invitations_of(user: User) -> QuerySet[Interview]:
    mine = Interview.objects.filter(
        participant__user=user, participant__permissions__opt_in=OptIn.INTERVIEW, state__in=PENDING
    )
    return mine.select_related("guide__study", "slot").order_by("pk")


@register.inclusion_tag("interviews/sheet.html")
def coding_table(sheet: Sheet) -> dict[str, Any]:
    """A table whose first column names its rows, and whose other columns are figures."""
    return {"sheet": sheet, "rows": [(row[0], row[1:]) for row in printed(sheet)[0]]}
