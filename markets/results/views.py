"""The results pages, for one event or pooled over a study, and their downloads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from markets.models import Event
from markets.resolving import revealed
from markets.results.catalogue import TABLES, calibration_figures, price_figures
from markets.results.cells import for_analysis
from markets.results.drawing import FIGURE_FORMATS, render_figure
from markets.results.loading import closed_events, load_record, store_digests, undigested
from markets.results.record import INSTANTS, Moment, Options, Record
from studies.access import View, current_user, staff_with
from studies.jobs import start_job, unfinished_jobs
from studies.models import Job, Role, Study
from studies.tables.download import file_download, table_download
from studies.tables.formats import FORMATS, Sheet, printed
from studies.trail import record as record_in_trail

MOST_TRADES_IN_A_REQUEST = 100_000
ROWS_PER_PAGE = 50
FIGURES_PER_PAGE = 6
SECTIONS = {
    "summary": gettext_lazy("Scores"),
    "calibration": gettext_lazy("Calibration"),
    "prices": gettext_lazy("Price paths"),
    "traders": gettext_lazy("Traders and pay"),
}


@dataclass
class Scope:
    study: Study
    event: Event | None
    events: list[Event]
    """Those that have closed."""
    options: Options

    def url(self, page: str = "", *arguments: str) -> str:
        ids = [self.study.pk, self.event.pk] if self.event else [self.study.pk]
        return reverse(f"{'event' if self.event else 'study'}_results{page}", args=[*ids, *arguments])

    @property
    def query(self) -> str:
        return urlencode(
            {"moment": self.options.moment.value, "empty": "half" if self.options.empty_as_half else ""}
        )

    def load(self, with_people: bool = False) -> Record:
        return load_record(self.study, self.events, with_people)

    def note_export(self, request: HttpRequest, what: str) -> None:
        event = {"event": self.event.pk} if self.event else {}
        record_in_trail(self.study, current_user(request), "exported", what=f"results: {what}", **event)


def digest_events(job: Job, event_ids: list[int], then: str) -> str:
    store_digests(undigested(list(Event.objects.filter(pk__in=event_ids))), job.report)
    return then


def in_scope(view: Callable[..., HttpResponse]) -> View:
    """For managers and analysts. The view is given a Scope whose markets have been digested."""

    @staff_with(Role.MANAGER, Role.ANALYST)
    @wraps(view)
    def scoped(
        request: HttpRequest, study: Study, event_id: int | None = None, **kwargs: Any
    ) -> HttpResponse:
        events, event = closed_events(study).select_related("pre_survey", "post_survey"), None
        if event_id is not None:
            request.event = event = get_object_or_404(study.events, pk=event_id)  # type: ignore[attr-defined]
            events = events.filter(pk=event_id)
        moment = request.GET.get("moment", "")
        options = Options(
            Moment(moment) if moment in Moment.values else Moment.CLOSE, request.GET.get("empty") == "half"
        )
        scope = Scope(study, event, list(events), options)
        markets = undigested(scope.events)
        if sum(market.trade_count for market in markets) > MOST_TRADES_IN_A_REQUEST:
            return redirect(_digesting_job(request, scope))
        store_digests(markets)
        return view(request, scope, **kwargs)

    return scoped


def _digesting_job(request: HttpRequest, scope: Scope) -> Job:
    arguments = {"event_ids": [event.pk for event in scope.events], "then": scope.url()}
    user = current_user(request)
    unfinished = unfinished_jobs(digest_events, scope.study).filter(started_by=user)
    running = next((job for job in unfinished if job.arguments == arguments), None)
    return running or start_job(digest_events, _("Reading the trades"), scope.study, user, **arguments)


def _paged(request: HttpRequest, name: str, items: Sequence[Any], size: int) -> dict[str, Any]:
    page = Paginator(items, size).get_page(request.GET.get(name))

    def link(number: int) -> str:
        return f"?{urlencode(request.GET.dict() | {name: number})}#{name}"

    return {
        "page": page,
        "previous": page.has_previous() and link(page.number - 1),
        "next": page.has_next() and link(page.number + 1),
    }


def _shown_table(request: HttpRequest, scope: Scope, name: str, sheet: Sheet) -> dict[str, Any]:
    assert isinstance(sheet.rows, Sequence)
    paging = _paged(request, name, sheet.rows, ROWS_PER_PAGE)
    rows, numeric = printed(Sheet(sheet.title, sheet.header, paging["page"].object_list))
    # One event's page has no need to name the event on every row.
    first = int(scope.event is not None and sheet.header[0] == _("Event"))
    return paging | {
        "name": name,
        "sheet": sheet,
        "header": list(zip(sheet.header, numeric, strict=True))[first:],
        "rows": [list(zip(row, numeric, strict=True))[first:] for row in rows],
        "downloads": _table_links(scope, name),
    }


def _table_links(scope: Scope, name: str, extensions: Sequence[str] = ("csv", "tex", "docx")) -> list[Any]:
    return [(FORMATS[each].label, f"{scope.url('_table', name, each)}?{scope.query}") for each in extensions]


def _shown_figure(scope: Scope, name: str, entry: Any) -> dict[str, Any]:
    links = [(each.upper(), f"{scope.url('_figure', name, each)}?{scope.query}") for each in FIGURE_FORMATS]
    return {"entry": entry, "source": f"{links[0][1]}&inline=1", "downloads": links}


@in_scope
def results(request: HttpRequest, scope: Scope, section: str = "summary") -> HttpResponse:
    if section not in SECTIONS:
        raise Http404
    record = scope.load(with_people=section == "traders")
    sheets = {
        name: entry.make(record, scope.options)
        for name, entry in TABLES.items()
        if entry.section == section and record.cases
    }
    resolved = {case.question for case in record.cases if case.resolution}
    context: dict[str, Any] = {
        "scope": scope,
        "shell": "markets/event_page.html" if scope.event else "studies/study_page.html",
        "section": section,
        "sections": [
            {
                "label": label,
                "url": f"{scope.url('_section', name)}?{scope.query}",
                "current": name == section,
            }
            for name, label in SECTIONS.items()
        ],
        "moments": {"summary": list(Moment), "calibration": INSTANTS}.get(section),
        "has_cases": bool(record.cases),
        "unresolved": len({case.question for case in record.cases} - resolved),
        "unrevealed": len(resolved) - len(revealed(resolved)),
        "tables": [_shown_table(request, scope, name, sheet) for name, sheet in sheets.items() if sheet],
        "all_tables": _table_links(scope, "all", ("docx", "tex", "xlsx")),
    }
    if section == "calibration":
        figures = calibration_figures(record, scope.options).items()
        context["figures"] = [_shown_figure(scope, *each) for each in figures]
    elif section == "prices":
        figures = price_figures(record).items()
        singles = [each for each in figures if each[1].section == "prices"]
        context["paging"] = paging = _paged(request, "paths", singles, FIGURES_PER_PAGE)
        context["figures"] = [_shown_figure(scope, *each) for each in paging["page"]]
        context["sheets"] = [_shown_figure(scope, *each) for each in figures if each[1].section == "sheets"]
    return render(request, "markets/results/results.html", context)


@in_scope
def table(request: HttpRequest, scope: Scope, name: str, extension: str) -> HttpResponse:
    if name in TABLES:
        entries = [TABLES[name]]
    elif name == "all" and extension != "csv":
        entries = [entry for entry in TABLES.values() if entry.is_for_a_paper or extension == "xlsx"]
    else:
        raise Http404
    record = scope.load(with_people=any(entry.section == "traders" for entry in entries))
    sheets = [sheet for entry in entries if (sheet := entry.make(record, scope.options))]
    if not (record.cases and sheets):
        raise Http404
    if extension in ("csv", "xlsx"):
        sheets = [for_analysis(sheet) for sheet in sheets]
    title = sheets[0].title if name in TABLES else _("tables")
    response = table_download(f"{scope.event or scope.study} {title}", extension, *sheets)
    scope.note_export(request, f"{name}.{extension}")
    return response


@in_scope
def figure(request: HttpRequest, scope: Scope, name: str, extension: str) -> HttpResponse:
    if name.startswith("path"):
        scope.events = [event for event in scope.events if f"-{event.pk}-" in name]
        figures = price_figures(scope.load())
    else:
        figures = calibration_figures(scope.load(), scope.options)
    if name not in figures or extension not in FIGURE_FORMATS:
        raise Http404
    content, content_type = render_figure(figures[name].draw, extension), FIGURE_FORMATS[extension]
    if "inline" in request.GET and extension == "svg":
        # Matplotlib styles an SVG's shapes inline.
        policy = "default-src 'none'; style-src 'unsafe-inline'"
        return HttpResponse(content, content_type, headers={"Content-Security-Policy": policy})
    scope.note_export(request, f"{name}.{extension}")
    return file_download(content, f"{scope.event or scope.study} {name}", extension, content_type)
