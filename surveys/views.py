from collections.abc import Mapping

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from participants.models import Participant
from surveys.administering import decline_rest, pages_of, response_of, save_page
from surveys.forms import PageForm
from surveys.models import Administration


def survey_step(
    request: HttpRequest,
    administration: Administration,
    participant: Participant,
    context: dict[str, object],
    piped: Mapping[str, Mapping[str, str]] | None = None,
    may_decline: bool = False,
) -> HttpResponse:
    """The next page of a survey within a journey. `piped` holds, by item key, values for its texts."""
    response = response_of(administration, participant)
    if may_decline and "decline" in request.POST:
        decline_rest(response)
        return redirect(request.path)
    if request.method == "POST" and request.POST.get("page") != str(response.pages_done):
        return redirect(request.path)
    pages = pages_of(administration)
    page = pages[response.pages_done]
    values = (piped or {}).get(page.item["key"], {}) if page.item else {}
    form = PageForm(request.POST or None, page, values)
    if form.is_valid():
        save_page(response, response.pages_done, form.cleaned_data)
        return redirect(request.path)
    progress = {"response": response, "page_count": len(pages), "may_decline": may_decline}
    return render(request, "surveys/page.html", {**context, **progress, "page": page, "form": form})
