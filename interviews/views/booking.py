"""A participant's own invitation."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from interviews.models import Interview
from interviews.scheduling import appointment, book, decline, free_slots, may_be_contacted
from interviews.views.requests import numbers_in
from participants.consent import opted_in
from participants.models import OptIn
from studies.access import current_user, signed_in
from studies.errors import Refused
from studies.tables.download import file_download


def _own(request: HttpRequest, interview_id: int) -> Interview:
    interviews = Interview.objects.select_related("guide__study", "slot", "participant")
    return get_object_or_404(interviews, pk=interview_id, participant__user=current_user(request))


@signed_in
def my_interview(request: HttpRequest, interview_id: int) -> HttpResponse:
    interview = _own(request, interview_id)
    if request.method == "POST":
        if "decline" in request.POST:
            decline(interview)
        elif slots := numbers_in(request.POST, "slot"):
            book(interview, slots[0])
            messages.success(request, _("Your interview is booked."))
        else:
            raise Refused(_("Pick a time."))
        return redirect("my_interview", interview.pk)
    study = interview.guide.study
    context = {
        "interview": interview,
        "study": study,
        "slots": free_slots(interview.guide),
        "may_book": may_be_contacted(interview.participant),
        "may_record": opted_in(study, OptIn.RECORDING).filter(pk=interview.participant_id).exists(),
    }
    return render(request, "interviews/my_interview.html", context)


@signed_in
def calendar(request: HttpRequest, interview_id: int) -> HttpResponse:
    interview = _own(request, interview_id)
    if not interview.slot:
        raise Http404
    return file_download(appointment(interview, interview.slot), "interview", "ics", "text/calendar")
