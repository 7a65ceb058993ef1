"""Guides, slots and invitations, and the page that an interviewer has open during an interview."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from interviews import scheduling
from interviews.forms.scheduling import GuideForm, InterviewForm, SlotsForm
from interviews.models import Interview, InterviewState, Slot
from interviews.permissions import REVIEWERS, SCHEDULERS, without_text
from interviews.trading_record import trading_record
from interviews.views.requests import number_in, numbers_in
from participants.consent import opted_in
from participants.models import Identity, OptIn
from studies.access import current_user, holds, roles_in, staff_with
from studies.errors import Refused
from studies.models import Role, Study
from studies.trail import record
from surveys.reading import answers_of

PEOPLE_LISTED = 200


@staff_with(*SCHEDULERS)
def rounds(request: HttpRequest, study: Study) -> HttpResponse:
    counts = {
        state: Count("interviews", filter=Q(interviews__state=state)) for state in InterviewState.values
    }
    return render(
        request, "interviews/rounds.html", {"guides": study.guides.annotate(**counts).order_by("pk")}
    )


@staff_with(*SCHEDULERS)
def edit_guide(request: HttpRequest, study: Study, guide_id: int | None = None) -> HttpResponse:
    guide = get_object_or_404(study.guides, pk=guide_id) if guide_id else scheduling.ready_made_guide(study)
    form = GuideForm(request.POST or None, instance=guide)
    form.fields["fee_micros"].disabled = not holds(roles_in(request), [Role.MANAGER])
    if form.fields["fee_micros"].disabled and form.is_bound:
        del form.fields["fee_micros"]
    if form.is_valid():
        form.save()
        record(
            study, current_user(request), "interview guide saved", guide=guide.pk, fee_micros=guide.fee_micros
        )
        return redirect(guide)
    return render(request, "interviews/edit_guide.html", {"form": form, "guide": guide})


@staff_with(*SCHEDULERS)
def interview_round(request: HttpRequest, study: Study, guide_id: int) -> HttpResponse:
    guide = get_object_or_404(study.guides, pk=guide_id)
    form = SlotsForm(request.POST or None, study, current_user(request))
    if form.is_valid():
        try:
            scheduling.add_slots(guide, **form.cleaned_data)
            return redirect(guide)
        except Refused as refusal:
            form.add_error(None, str(refusal))
    interviews = guide.interviews.select_related("participant", "slot__interviewer")
    invitable = scheduling.invitable(guide)
    context = {
        "guide": guide,
        "form": form,
        "page": Paginator(interviews.order_by("participant__number"), 100).get_page(request.GET.get("page")),
        "slots": scheduling.free_slots(guide).select_related("interviewer"),
        "invitable": invitable.annotate(trades=Sum("seats__wallets__trade_count"))[:PEOPLE_LISTED],
        "invitable_count": invitable.count(),
    }
    return render(request, "interviews/round.html", context)


@staff_with(*SCHEDULERS)
@require_POST
def send_invitations(request: HttpRequest, study: Study, guide_id: int) -> HttpResponse:
    guide = get_object_or_404(study.guides, pk=guide_id)
    everyone = scheduling.invitable(guide).values_list("pk", flat=True)
    people = list(everyone) if "everyone" in request.POST else numbers_in(request.POST, "participant")
    invited, mailed = scheduling.invite(guide, people, current_user(request))
    news = _(
        "Invited: %(invited)d. Sent an e-mail: %(mailed)d. Each also finds the invitation on their home page."
    )
    messages.success(request, news % {"invited": invited, "mailed": mailed})
    return redirect(guide)


@staff_with(*SCHEDULERS)
@require_POST
def delete_slot(request: HttpRequest, study: Study, slot_id: int) -> HttpResponse:
    slot = get_object_or_404(Slot, pk=slot_id, guide__study=study)
    scheduling.remove_slot(slot)
    return redirect(slot.guide)


def _act(request: HttpRequest, interview: Interview) -> None:
    by, action = current_user(request), request.POST.get("action")
    if action == "complete":
        scheduling.complete(interview, by)
    elif action == "book":
        scheduling.book(interview, number_in(request.POST, "slot"))
        record(interview.guide.study, by, "interview booked", interview=interview.pk)
    elif action in ("rebook", "cancel"):
        scheduling.call_off(interview, by, may_rebook=action == "rebook")


@staff_with(*REVIEWERS)
def interview(request: HttpRequest, study: Study, interview_id: int) -> HttpResponse:
    interviews = Interview.objects.select_related("guide__study", "participant", "slot__interviewer")
    interview = get_object_or_404(interviews, pk=interview_id, guide__study=study)
    form = InterviewForm(
        request.POST or None, initial={"meeting_url": interview.link, "notes": interview.notes}
    )
    if form.is_valid():
        scheduling.save_details(interview, **form.cleaned_data)
        _act(request, interview)
        messages.success(request, _("Saved."))
        return redirect(interview)
    person = interview.participant
    allows = {each.value: opted_in(study, each).filter(pk=person.pk).exists() for each in OptIn}
    identity = Identity.objects.filter(participant=person).first() if allows[OptIn.INTERVIEW] else None
    if identity:
        record(study, current_user(request), "identities viewed", page="interview", participant=person.number)
    context = {
        "interview": interview,
        "form": form,
        "identity": identity,
        "may_contact": allows[OptIn.INTERVIEW],
        "may_record": allows[OptIn.RECORDING],
        "may_quote": allows[OptIn.QUOTING],
        "booking_url": scheduling.booking_url(interview),
        "slots": scheduling.free_slots(interview.guide),
        "markets": trading_record(person),
        "answers": answers_of(person),
        "transcripts": without_text(
            study.transcripts.filter(speakers__interviewee__participant=person)
        ).distinct(),
    }
    return render(request, "interviews/interview.html", context)
