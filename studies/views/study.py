from allauth.mfa.models import Authenticator
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from studies.access import ANY_STAFF, current_user, signed_in, staff_with
from studies.forms import InviteStaffForm, StudyForm
from studies.links import invite_staff, usable_links
from studies.models import Role, Study
from studies.staffing import POWERS, found_study, revoke_role
from studies.trail import record


@signed_in
def new_study(request: HttpRequest) -> HttpResponse:
    if not current_user(request).is_researcher:
        raise PermissionDenied
    form = StudyForm(request.POST or None)
    if form.is_valid():
        return redirect(found_study(form.save(commit=False), by=current_user(request)))
    return render(request, "studies/new_study.html", {"form": form})


@staff_with(Role.OWNER)
def study_settings(request: HttpRequest, study: Study) -> HttpResponse:
    form = StudyForm(request.POST or None, instance=study)
    if form.is_valid():
        form.save()
        record(study, current_user(request), "study changed", fields=form.changed_data)
        messages.success(request, _("Saved."))
        return redirect(study)
    return render(request, "studies/settings.html", {"form": form})


@staff_with(Role.OWNER)
def staff(request: HttpRequest, study: Study) -> HttpResponse:
    form = InviteStaffForm(request.POST or None)
    link = invite_staff(study, by=current_user(request), **form.cleaned_data) if form.is_valid() else None
    second_factor = Authenticator.objects.filter(user=OuterRef("user"), type=Authenticator.Type.TOTP)
    members = study.staff.select_related("user").annotate(has_two_factor=Exists(second_factor))
    context = {
        "form": form,
        "link": link,
        "members": members.order_by("user__email", "role"),
        "invitations": usable_links().filter(study=study).order_by("pk"),
        "powers": [(role.label, powers) for role, powers in POWERS.items()],
    }
    return render(request, "studies/staff.html", context)


@staff_with(Role.OWNER)
@require_POST
def cancel_invitation(request: HttpRequest, study: Study, link_id: int) -> HttpResponse:
    link = get_object_or_404(study.invitations, pk=link_id)
    record(study, current_user(request), "staff invitation cancelled", role=link.role)
    link.delete()
    return redirect("staff", study.pk)


@staff_with(Role.OWNER)
@require_POST
def remove_staff(request: HttpRequest, study: Study, member_id: int) -> HttpResponse:
    revoke_role(get_object_or_404(study.staff, pk=member_id), by=current_user(request))
    is_still_owner = study.staff.filter(user=current_user(request), role=Role.OWNER).exists()
    return redirect("staff", study.pk) if is_still_owner else redirect("home")


@staff_with(*ANY_STAFF)
def job(request: HttpRequest, study: Study, job_id: int) -> HttpResponse:
    """A job's progress, for whoever started it; when it is done, its result."""
    job = get_object_or_404(study.jobs, pk=job_id, started_by=current_user(request))
    if job.result_url and "HX-Request" in request.headers:
        return HttpResponse(headers={"HX-Redirect": job.result_url})
    return redirect(job.result_url) if job.result_url else render(request, "studies/job.html", {"job": job})
