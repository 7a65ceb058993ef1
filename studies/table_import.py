"""The one page through which a table comes in: choose a file, map its columns, see a preview, confirm.

The browser sends the file for each preview and again to confirm, so nothing is kept until it is imported.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from studies.errors import Refused
from studies.tables.reader import Table, column_name, likely_headings, read_table

PREVIEW = "studies/import_preview.html"
PREVIEW_ROWS = 5
_ADDRESS_OR_NUMBER = re.compile(r"\S+@\S+|[\d.,%-]+")

Content = TypeVar("Content")
Result = TypeVar("Result")
Item = TypeVar("Item")


@dataclass(frozen=True)
class TableImport(Generic[Content, Result]):
    title: StrOrPromise
    explanation: StrOrPromise
    columns: Sequence[str]
    """Every column that `read` understands."""
    required: Sequence[str]
    read: Callable[[Table], Content]
    """Parse the cells or raise Refused. It runs before the transaction, which on SQLite holds up the ticks."""
    store: Callable[[Content], Result]
    """It may raise Refused. A preview runs it too and rolls back, so it may only touch the database."""
    describe: Callable[[Result], str]
    """For the preview: what confirming will do, such as "12 claims will be added"."""
    done: Callable[[Result], HttpResponse]
    aliases: Mapping[str, str] = field(default_factory=dict)


def is_preview(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


@contextmanager
def kept_unless_preview(request: HttpRequest) -> Iterator[None]:
    with transaction.atomic():
        yield
        if is_preview(request):
            transaction.set_rollback(True)


def import_page(
    request: HttpRequest, plan: TableImport[Any, Any], shell: str = "studies/study_page.html"
) -> HttpResponse:
    context: dict[str, Any] = {"plan": plan, "shell": shell}
    if request.method == "POST":
        try:
            content = plan.read(_table(request, plan, context))
            with kept_unless_preview(request):
                result = plan.store(content)
            if not is_preview(request):
                return plan.done(result)
            context["summary"] = plan.describe(result)
        except Refused as refusal:
            context["error"] = str(refusal)
    return render(request, PREVIEW if is_preview(request) else "studies/import.html", context)


def _table(request: HttpRequest, plan: TableImport[Any, Any], context: dict[str, Any]) -> Table:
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
    if not found:
        # A list of addresses often has no header, and its first person must not be taken for one.
        guess = "data" if any(map(_ADDRESS_OR_NUMBER.fullmatch, headings.values())) else "headings"
        # Named after the row, so that the answer for one file is not taken for the next.
        context["first_row_field"] = name = "-".join(["row", *headings])[:100]
        context["first_row"] = request.POST.get(name, guess)
    upload.seek(0)
    table = read_table(upload, upload.name, plan.required, aliases, context.get("first_row") == "data")
    shown = [column for column in table.headings if column in plan.columns]
    context |= first_rows(shown, table.rows, lambda row: list(map(row.text, shown)))
    return table


def first_rows(
    columns: Sequence[str], rows: Sequence[Item], cells: Callable[[Item], list[str]]
) -> dict[str, Any]:
    """What the preview shows of a table."""
    return {"shown_columns": columns, "rows": list(map(cells, rows[:PREVIEW_ROWS])), "row_count": len(rows)}
