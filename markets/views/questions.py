"""Staff pages for a study's questions."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Q
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from markets.forms.question_kinds import QuestionForm
from markets.forms.questions import ClaimForm, PaperForm, ResolutionForm
from markets.models import Question, QuestionKind
from markets.questions import attach_paper, delete_question, is_frozen, revise_claim, revise_question
from markets.resolving import resolve
from studies.access import current_user, staff_with
from studies.errors import Refused
from studies.models import Role, Study

PER_PAGE = 50


@staff_with(Role.MANAGER, Role.ANALYST)
def questions(request: HttpRequest, study: Study) -> HttpResponse:
    found = study.questions.select_related("resolution").order_by("pk")
    if search := request.GET.get("q", "").replace("\0", "").strip():
        found = found.filter(Q(key__icontains=search) | Q(title__icontains=search))
    page = Paginator(found, PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "markets/questions.html", {"page": page, "search": search})


@staff_with(Role.MANAGER)
def edit_question(request: HttpRequest, study: Study, question_id: int | None = None) -> HttpResponse:
    kind = request.GET.get("kind", QuestionKind.CLAIM.value)
    if kind not in QuestionKind.values:
        raise Http404
    question = (
        get_object_or_404(study.questions, pk=question_id)
        if question_id
        else Question(study=study, kind=kind)
    )
    form = (ClaimForm if question.is_claim else QuestionForm)(request.POST or None, question)
    if form.is_valid():
        try:
            _save(question, form)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            return redirect("question", study.pk, question.pk)
    context = {"form": form, "question": question, "kinds": QuestionKind.choices}
    return render(request, "markets/edit_question.html", context)


@transaction.atomic
def _save(question: Question, form: ClaimForm | QuestionForm) -> None:
    if isinstance(form, ClaimForm):
        revise_claim(question, form.revised, form.cleaned_data["prior"])
    else:
        revise_question(question, form.spec)
    question.outcome_is_public = form.cleaned_data["outcome_is_public"]
    question.save(update_fields=["outcome_is_public"])


@staff_with(Role.MANAGER, Role.ANALYST)
def question(request: HttpRequest, study: Study, question_id: int) -> HttpResponse:
    question = get_object_or_404(study.questions, pk=question_id)
    context = {"question": question, "paper_form": PaperForm(), "is_frozen": is_frozen(question)}
    return render(request, "markets/question.html", context)


@staff_with(Role.MANAGER)
@require_POST
def upload_paper(request: HttpRequest, study: Study, question_id: int) -> HttpResponse:
    question = get_object_or_404(study.questions, pk=question_id)
    form = PaperForm(request.POST, request.FILES)
    if not form.is_valid():
        raise Refused(_("Choose a PDF that is not empty."))
    attach_paper(question, form.cleaned_data["paper"], by=current_user(request))
    messages.success(request, _("The paper is attached."))
    return redirect("question", study.pk, question.pk)


def paper_response(question: Question) -> FileResponse:
    if not question.paper:
        raise Http404
    response = FileResponse(question.paper.open("rb"), filename="paper.pdf", content_type="application/pdf")
    # Browsers' PDF viewers do not work under the pages' policy.
    response["Content-Security-Policy"] = "frame-ancestors 'self'"
    return response


@staff_with(Role.MANAGER, Role.ANALYST)
def paper(request: HttpRequest, study: Study, question_id: int) -> FileResponse:
    return paper_response(get_object_or_404(study.questions, pk=question_id))


@staff_with(Role.MANAGER)
def resolve_question(request: HttpRequest, study: Study, question_id: int) -> HttpResponse:
    question = get_object_or_404(study.questions, pk=question_id)
    form = ResolutionForm(request.POST or None, question)
    if form.is_valid():
        resolve(question, by=current_user(request), **form.cleaned_data)
        messages.success(request, _("The outcome is recorded."))
        back = request.GET.get("next", "")
        if url_has_allowed_host_and_scheme(back, None) and back.startswith("/"):
            return redirect(back)
        return redirect("question", study.pk, question.pk)
    return render(request, "markets/resolve_question.html", {"form": form, "question": question})


@staff_with(Role.MANAGER)
@require_POST
def remove_question(request: HttpRequest, study: Study, question_id: int) -> HttpResponse:
    delete_question(get_object_or_404(study.questions, pk=question_id), by=current_user(request))
    return redirect("questions", study.pk)
