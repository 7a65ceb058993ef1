"""The audit trail."""

from collections.abc import Iterable
from typing import Any

from studies.models import AuditEntry, Study, User


def record(study: Study, by: User | None, action: str, **details: Any) -> None:
    """Note what staff (or, with `by=None`, the system) did. Details are ids and numbers, never names."""
    AuditEntry.objects.create(study=study, actor=by, action=action, details=details)


def record_each(study: Study, by: User | None, entries: Iterable[tuple[str, dict[str, Any]]]) -> None:
    """As `record`, for many actions with their details."""
    AuditEntry.objects.bulk_create(
        AuditEntry(study=study, actor=by, action=action, details=details) for action, details in entries
    )


def record_look(study: Study, by: User, page: str, **details: Any) -> None:
    """Note that someone was shown names or addresses."""
    record(study, by, "identities viewed", page=page, **details)
