from participants.retention import destroy_expired_records, finish_erasures
from studies.models import Study


def finish_all_erasures() -> None:
    """For those whose wait ends without a payment, as when an event settles and adds nothing."""
    for study in Study.objects.filter(identities__participant__erased_at__isnull=False).distinct():
        finish_erasures(study)


CHORES = [finish_all_erasures, destroy_expired_records]
