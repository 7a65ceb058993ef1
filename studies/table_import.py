"""The one page through which a table comes in: choose a file, map its columns, see a preview, confirm.

The browser sends the file for each preview and again to confirm, so nothing is kept until it is imported.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from studies.errors import Refused
from studies.tables.reader import Table, column_name, likely_headings, read_table

PREVIEW_ROWS = 5

Result = TypeVar("Result")


@dataclass(frozen=True)
class TableImport(Generic[Result]):
    title: StrOrPromise
    explanation: StrOrPromise
    columns: Sequence[str]
    """Every column that `apply` understands."""
    required: Sequence[str]
    apply: Callable[[Table], Result]
    """Store the table or raise Refused. A preview runs it too and rolls back, so it may only touch the database."""
    describe: Callable[[Result], str]
    """For the preview: what confirming will do, such as "12 claims will be added"."""
    done: Callable[[Result], HttpResponse]
    aliases: Mapping[str, str] = field(default_factory=dict)


def import_page(
    request: HttpRequest, plan: TableImport[Any], shell: str = "studies/study_page.html"
) -> HttpResponse:
    context: dict[str, Any] = {"plan": plan, "shell": shell}
    is_preview = "HX-Request" in request.headers
    if request.method == "POST":
        try:
            table = _read(request, plan, context)
            with transaction.atomic():
                result = plan.apply(table)
                if is_preview:
                    context["summary"] = plan.describe(result)
                    transaction.set_rollback(True)
            if not is_preview:
                return plan.done(result)
        except Refused as refusal:
            context["error"] = str(refusal)
    return render(request, "studies/import_preview.html" if is_preview else "studies/import.html", context)


def _read(request: HttpRequest, plan: TableImport[Any], context: dict[str, Any]) -> Table:
    """Read the upload under the person's mapping, and put the mapping and the first rows in `context`."""
    upload: Any = request.FILES.get("table")
    if not upload:
        raise Refused(_("Choose a file."))
    aliases = {**{column: column for column in plan.columns}, **plan.aliases}
    headings = {column_name(heading): heading for heading in likely_headings(upload, upload.name, aliases)}
    found = {aliases[column] for column in headings if column in aliases}
    context["free_columns"] = free = [column for column in plan.columns if column not in found]
    context["unknown"] = []
    for column, heading in headings.items():
        if column not in aliases and free:
            chosen = request.POST.get(f"column-{column}", "")
            context["unknown"].append({"column": column, "heading": heading, "chosen": chosen})
            if chosen in free:
                aliases[column] = chosen
    upload.seek(0)
    table = read_table(upload, upload.name, plan.required, aliases)
    context["shown_columns"] = shown = [column for column in table.headings if column in plan.columns]
    context["rows"] = [[row.text(column) for column in shown] for row in table.rows[:PREVIEW_ROWS]]
    context["row_count"] = len(table.rows)
    return table
