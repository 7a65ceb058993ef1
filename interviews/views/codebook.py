"""The codebook, each code's excerpts, and memos."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count, Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from interviews.codebook import code_tree, delete_code, family_of, merge_codes, save_code
from interviews.coding import coder_for, delete_mark, memo_text
from interviews.exchange.codebook_table import ALIASES, HEADER, REQUIRED, codebook_in
from interviews.exchange.importing import import_codes
from interviews.forms.coding import CodeForm, MemoForm, MergeForm
from interviews.models import Code, Coding, Memo, Quote, Verdict
from interviews.permissions import (
    CODERS,
    LEADS,
    REVIEWERS,
    may_be_quoted,
    quotable,
    visible_codings,
    visible_memos,
    without_text,
)
from interviews.views.requests import number_in
from studies.access import current_user, holds, roles_in, staff_with
from studies.errors import Refused
from studies.models import Study
from studies.table_import import TableImport, import_page


def _saved(form: CodeForm) -> bool:
    try:
        return form.is_valid() and bool(save_code(form.changed_code()))
    except Refused as refusal:
        form.add_error(None, str(refusal))
        return False


@staff_with(*CODERS)
def codebook(request: HttpRequest, study: Study) -> HttpResponse:
    tree = code_tree(study)
    form = CodeForm(request.POST or None, Code(study=study), tree)
    if _saved(form):
        return redirect("codebook", study.pk)
    codings = visible_codings(study, current_user(request)).exclude(verdict=Verdict.DROPPED)
    counts = dict(codings.values_list("code").annotate(Count("excerpt", distinct=True)))
    rows = [(branch, counts.get(pk, 0)) for pk, branch in tree.items()]
    return render(request, "interviews/codebook.html", {"rows": rows, "form": form})


@staff_with(*CODERS)
def import_table(request: HttpRequest, study: Study) -> HttpResponse:
    plan = TableImport(
        title=_("Import a codebook"),
        explanation=_("Taguette's CSV or Excel codebook, or any table with a column of codes."),
        columns=[*HEADER, "parent"],
        required=REQUIRED,
        aliases=ALIASES,
        read=codebook_in,
        store=lambda codebook: import_codes(study, codebook)[1],
        describe=lambda added: _("Codes that will be added: %d.") % added,
        done=lambda added: redirect("codebook", study.pk),
    )
    return import_page(request, plan, "interviews/coding_page.html")


def _with_quotes(codings: QuerySet[Coding]) -> QuerySet[Coding]:
    quotes = Prefetch("excerpt__quotes", Quote.objects.select_related("interviewee__participant"))
    codings = codings.select_related("excerpt__transcript", "coder", "code").prefetch_related(quotes)
    return without_text(codings, "excerpt__transcript__")


def _quotable_ids(study: Study) -> set[int]:
    return set(quotable(study).values_list("pk", flat=True))


@staff_with(*CODERS)
def code(request: HttpRequest, study: Study, code_id: int) -> HttpResponse:
    code, user = get_object_or_404(study.codes, pk=code_id), current_user(request)
    form = MemoForm(request.POST or None)
    if form.is_valid():
        code.memos.create(author=coder_for(study, user), text=memo_text(form.cleaned_data["text"]))
        return redirect(code)
    tree = code_tree(study)
    codings = (
        visible_codings(study, user)
        .filter(code__in=family_of(code.pk, tree))
        .exclude(verdict=Verdict.DROPPED)
    )
    ids = codings.order_by("-is_chosen", "excerpt__transcript", "excerpt__start", "pk").values_list(
        "pk", flat=True
    )
    page = Paginator(ids, 50).get_page(request.GET.get("page"))
    shown = _with_quotes(Coding.objects.all()).in_bulk(list(page))
    context = {
        "branch": tree[code.pk],
        "page": page,
        "codings": [shown[pk] for pk in page if pk in shown],
        "quotable": _quotable_ids(study),
        "memos": visible_memos(study, user).filter(code=code),
        "form": form,
    }
    return render(request, "interviews/code.html", context)


@staff_with(*LEADS)
@require_POST
def choose_quote(request: HttpRequest, study: Study, code_id: int) -> HttpResponse:
    codings = _with_quotes(visible_codings(study, current_user(request)))
    coding = get_object_or_404(codings, pk=number_in(request.POST, "coding"), code=code_id)
    allowed = _quotable_ids(study)
    coding.is_chosen = "choose" in request.POST
    if coding.is_chosen and not may_be_quoted(coding, allowed):
        raise Refused(_("Only the words of someone who allows quoting can be chosen."))
    coding.save(update_fields=["is_chosen"])
    if "HX-Request" in request.headers:
        return render(request, "interviews/coded_excerpt.html", {"coding": coding, "quotable": allowed})
    return redirect(coding.code)


@staff_with(*CODERS)
def edit_code(request: HttpRequest, study: Study, code_id: int) -> HttpResponse:
    """Merging and deleting change other people's work, so they take more than a coder's role."""
    code, tree = get_object_or_404(study.codes, pk=code_id), code_tree(study)
    action, name = request.POST.get("action"), code.name
    if action in ("merge", "delete") and not holds(roles_in(request), LEADS):
        raise PermissionDenied
    if action == "delete":
        delete_code(code, current_user(request))
        messages.success(request, _("“%s” has been deleted.") % name)
        return redirect("codebook", study.pk)
    merge_form = MergeForm(request.POST if action == "merge" else None, code, tree)
    if merge_form.is_valid():
        merge_codes(code, target := tree[merge_form.cleaned_data["target"]].code, current_user(request))
        return redirect(target)
    form = CodeForm(request.POST if request.POST and not action else None, code, tree)
    if _saved(form):
        return redirect("codebook", study.pk)
    return render(
        request, "interviews/edit_code.html", {"name": name, "form": form, "merge_form": merge_form}
    )


@staff_with(*CODERS)
def memos(request: HttpRequest, study: Study) -> HttpResponse:
    user = current_user(request)
    form = MemoForm(request.POST or None)
    if form.is_valid():
        Memo.objects.create(author=coder_for(study, user), text=memo_text(form.cleaned_data["text"]))
        return redirect("memos", study.pk)
    listed = visible_memos(study, user, holds(roles_in(request), REVIEWERS)).order_by("-is_held", "-pk")
    listed = without_text(listed.select_related("code", "excerpt", "transcript"), "transcript__")
    page = Paginator(listed, 50).get_page(request.GET.get("page"))
    return render(request, "interviews/memos.html", {"page": page, "form": form})


@staff_with(*CODERS)
def edit_memo(request: HttpRequest, study: Study, memo_id: int) -> HttpResponse:
    """Saving an imported memo that was held back shows it to coders."""
    user, roles = current_user(request), roles_in(request)
    memo = get_object_or_404(visible_memos(study, user, holds(roles, REVIEWERS)), pk=memo_id)
    if memo.author.user_id != user.pk and not holds(roles, LEADS):
        raise PermissionDenied
    form = MemoForm(request.POST or None, initial={"text": memo.text})
    if "delete" in request.POST:
        delete_mark(memo)
    elif form.is_valid():
        memo.text, memo.is_held = memo_text(form.cleaned_data["text"]), False
        memo.save(update_fields=["text", "is_held"])
    else:
        return render(request, "interviews/edit_memo.html", {"memo": memo, "form": form})
    return redirect("memos", study.pk)
