"""Making a study, and saying who works on it."""

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from studies.errors import Refused
from studies.models import Role, StaffMember, Study, User
from studies.trail import record

POWERS = {
    Role.OWNER: gettext_lazy("Everything, and staff, settings, the audit trail and closing the study."),
    Role.MANAGER: gettext_lazy("Runs the study. Sees research data, and the names of those who take part."),
    Role.INTERVIEWER: gettext_lazy("Arranges and holds interviews with people who agreed to be contacted."),
    Role.ANALYST: gettext_lazy("Sees research data under pseudonyms, and no identities."),
    Role.CODER: gettext_lazy("Codes transcripts and written answers under pseudonyms. Sees no identities."),
    Role.FINANCE: gettext_lazy("Sees names, payment addresses and amounts, and no answers."),
}


def lock_study(study: Study) -> None:
    """Take turns at enrolling, signing, paying and closing. Take it before the lock on any event."""
    study.refresh_from_db(from_queryset=Study.objects.select_for_update(no_key=True))


@transaction.atomic
def found_study(study: Study, by: User) -> Study:
    study.save()
    grant_role(study, by, Role.OWNER, by=by)
    return study


def grant_role(study: Study, user: User, role: str, by: User) -> None:
    if StaffMember.objects.get_or_create(study=study, user=user, role=role)[1]:
        record(study, by, "role granted", account=user.pk, role=role)


@transaction.atomic
def revoke_role(member: StaffMember, by: User) -> None:
    owners = member.study.staff.select_for_update().filter(role=Role.OWNER)
    if list(owners) == [member]:
        raise Refused(_("A study needs an owner. Invite another owner first."))
    record(member.study, by, "role revoked", account=member.user_id, role=member.role)
    member.delete()
