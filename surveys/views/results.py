"""What people answered, and who has yet to."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from participants.mail import mail_is_configured
from participants.models import pseudonym
from studies.access import current_user, holds, roles_in
from studies.links import absolute_url
from studies.models import Role
from studies.tables.download import file_download, table_download
from studies.tables.formats import FORMATS, Sheet
from studies.trail import record, record_look
from surveys.comparing import answers_by_person, compare, matching_cells
from surveys.definition import Kind
from surveys.models import Administration, Response, ResponseState
from surveys.reading import cells_in
from surveys.sending import reach_of, remind, roster, set_open, yet_to_finish
from surveys.summaries import by_question, summarise
from surveys.tables.long import long_csv
from surveys.tables.records import records_of
from surveys.tables.wide import CODEBOOK_COLUMNS, codebook_rows, wide_rows, wide_variables
from surveys.views.access import READERS, results_staff_with

QUESTIONS_A_PAGE = 100
COMPARISONS_A_PAGE = 25
PEOPLE_A_PAGE = 100


def _page(
    request: HttpRequest, template: str, administration: Administration, **context: Any
) -> HttpResponse:
    return render(request, f"surveys/results/{template}.html", {"administration": administration, **context})


def _chosen(request: HttpRequest, administration: Administration) -> QuerySet[Response]:
    responses = administration.responses.all()
    if "finished" in request.GET:
        responses = responses.filter(state=ResponseState.FINISHED)
    return responses.filter(failed_checks=0) if "attentive" in request.GET else responses


@results_staff_with(*READERS)
def answers(request: HttpRequest, administration: Administration) -> HttpResponse:
    cells, records = cells_in(administration), list(records_of(_chosen(request, administration)))
    page = Paginator(by_question(cells), QUESTIONS_A_PAGE).get_page(request.GET.get("page"))
    has_forecasts = any(cell.item and cell.question.type == Kind.PROBABILITY for cell in cells)
    return _page(
        request,
        "answers",
        administration,
        page=page,
        summaries=summarise(list(page), records),
        total=len(records),
        finished=sum(each.state == ResponseState.FINISHED for each in records),
        failed=sum(bool(each.facts["failed_checks"]) for each in records),
        has_checks=any(cell.question.expected for cell in cells),
        scores_url=reach_of(administration).scores_url if has_forecasts else "",
    )


@results_staff_with(*READERS)
def words(request: HttpRequest, administration: Administration) -> HttpResponse:
    cells = [cell for cell in cells_in(administration) if cell.holds_words]
    cell = next((each for each in cells if each.key == request.GET.get("cell")), None)
    if cell is None:
        return redirect(administration)
    rows = (
        _chosen(request, administration)
        .order_by("pk")
        .values_list("participant__number", "participant__kind", "answers")
    )
    written = [
        (pseudonym(number, kind), cell.words(text))
        for number, kind, answers in rows
        if (text := answers.get(cell.key))
    ]
    page = Paginator(written, PEOPLE_A_PAGE).get_page(request.GET.get("page"))
    return _page(request, "words", administration, cell=cell, page=page)


@results_staff_with(*READERS)
def people(request: HttpRequest, administration: Administration) -> HttpResponse:
    reach = reach_of(administration)
    everyone, waiting = roster(administration, reach), yet_to_finish(administration, reach)
    listed = waiting if "waiting" in request.GET else everyone
    page = Paginator(listed.order_by("number"), PEOPLE_A_PAGE).get_page(request.GET.get("page"))
    shown = administration.responses.filter(participant__in=[each.pk for each in page])
    responses = {
        each.participant_id: each
        for each in shown.defer("answers", "progress", "orders", "passed_over", "fields")
    }
    states = Counter(administration.responses.values_list("state", flat=True))
    return _page(
        request,
        "people",
        administration,
        page=page,
        rows=[(each, responses.get(each.pk)) for each in page],
        states=states,
        not_started=everyone.count() - states.total(),
        waiting=waiting.count(),
        reach=reach,
        link=absolute_url(reach.path),
        can_mail=mail_is_configured(),
    )


@results_staff_with(*READERS)
def person(request: HttpRequest, administration: Administration, number: int) -> HttpResponse:
    response = get_object_or_404(
        administration.responses.select_related("participant"), participant__number=number
    )
    answers, sees_identities = response.answers, holds(roles_in(request), [Role.MANAGER])
    cells = [cell for cell in cells_in(administration) if cell.key in answers]
    texts = {cell.key: cell.readable(answers[cell.key]) for cell in cells if answers[cell.key] is not None}
    addresses = {cell.key: answers[cell.key] for cell in cells if cell.question.is_email and sees_identities}
    if any(addresses.values()):
        record_look(administration.instrument.study, current_user(request), "survey", participant=number)
    texts |= addresses
    rows = [(cell, texts.get(cell.key)) for cell in cells]
    return _page(request, "person", administration, response=response, rows=rows)


def _in_order(
    request: HttpRequest, administration: Administration
) -> tuple[Administration, Administration] | None:
    """This survey and the one that it is compared with, the earlier first."""
    wanted = request.GET.get("with", "")
    other_id = int(wanted) if wanted.isdecimal() and len(wanted) < 10 else reach_of(administration).partner_id
    other = _others(administration).filter(pk=other_id or 0).first()
    if other is None:
        return None
    return (other, administration) if other.pk < administration.pk else (administration, other)


def _others(administration: Administration) -> QuerySet[Administration]:
    return Administration.objects.filter(instrument__study=administration.instrument.study).exclude(
        pk=administration.pk
    )


@results_staff_with(*READERS)
def comparison(request: HttpRequest, administration: Administration) -> HttpResponse:
    context: dict[str, Any] = {"others": _others(administration).order_by("-pk").values("pk", "name")}
    if pair := _in_order(request, administration):
        page = Paginator(matching_cells(*pair), COMPARISONS_A_PAGE).get_page(request.GET.get("page"))
        before, after = map(answers_by_person, pair)
        comparisons = [compare(first, second, before, after) for first, second in page]
        context |= {"before": pair[0], "after": pair[1], "page": page, "comparisons": comparisons}
    return _page(request, "comparison", administration, **context)


def _sheet(request: HttpRequest, administration: Administration, table: str) -> Sheet:
    responses = administration.responses.all()
    if table == "wide":
        variables = wide_variables(administration)
        return Sheet(table, [each.name for each in variables], wide_rows(variables, responses))
    if table == "codebook":
        return Sheet(table, [each.name for each in CODEBOOK_COLUMNS], codebook_rows(administration))
    if table != "changes" or (pair := _in_order(request, administration)) is None:
        raise Http404
    before, after = map(answers_by_person, pair)
    rows = (
        (number, first.question.column, first.part, first.round, one, other, round(other - one, 10))
        for first, second in matching_cells(*pair)
        for number, one, other in compare(first, second, before, after).pairs
    )
    return Sheet(table, ["participant", "question", "part", "item", "before", "after", "change"], rows)


@results_staff_with(*READERS)
def download(request: HttpRequest, administration: Administration, table: str) -> HttpResponse:
    name = f"{administration.name[:80]} {table}"
    if table == "long":
        reply = file_download(b"".join(long_csv(administration)), name, "csv", FORMATS["csv"].content_type)
    else:
        reply = table_download(name, "csv", _sheet(request, administration, table))
    record(
        administration.instrument.study,
        current_user(request),
        "exported",
        what=f"survey {administration.pk}, {table}",
    )
    return reply


@results_staff_with(Role.MANAGER)
@require_POST
def send_reminders(request: HttpRequest, administration: Administration) -> HttpResponse:
    sent, unreachable = remind(administration, current_user(request))
    messages.success(request, _("E-mails on their way: %d.") % sent)
    if unreachable:
        messages.warning(request, _("People who have no e-mail address, and so got none: %d.") % unreachable)
    return redirect("survey_people", administration.instrument.study_id, administration.pk)


@results_staff_with(Role.MANAGER)
@require_POST
def open_or_close(request: HttpRequest, administration: Administration) -> HttpResponse:
    set_open(administration, "open" in request.POST, current_user(request))
    return redirect("survey_people", administration.instrument.study_id, administration.pk)
