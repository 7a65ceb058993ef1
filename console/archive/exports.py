from console.archive.storage import delete_archives
from participants.models import Participant


def erase_from_waiting_archives(participant: Participant) -> None:
    delete_archives(participant.study_id)


ERASERS = [erase_from_waiting_archives]
