from studies.models.accounts import AccessLink, User
from studies.models.append_only import AppendOnly
from studies.models.jobs import Job, JobState
from studies.models.study import AuditEntry, Role, StaffMember, Study

__all__ = [
    "AccessLink",
    "AppendOnly",
    "AuditEntry",
    "Job",
    "JobState",
    "Role",
    "StaffMember",
    "Study",
    "User",
]
