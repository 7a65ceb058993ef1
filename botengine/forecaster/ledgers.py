"""Where answers are cached and spending is counted."""

from collections.abc import Sequence

from django.db.models import F
from django.utils.translation import gettext as _

from botengine.forecaster.calling import Answer
from botengine.forecaster.models import CachedCall, Setup
from studies.errors import Refused
from studies.money import Micros


class _Cache:
    study_id: int | None = None

    def _stored(self, key: str) -> str:
        return f"{self.study_id or 0}:{key}"

    def recall(self, keys: Sequence[str]) -> dict[str, Answer]:
        found = CachedCall.objects.in_bulk(list(map(self._stored, keys)))
        return {key.partition(":")[2]: Answer(call.value, call.cost_micros) for key, call in found.items()}

    def remember(self, key: str, answer: Answer) -> None:
        call = CachedCall(self._stored(key), self.study_id, answer.value, answer.cost_micros)
        CachedCall.objects.bulk_create([call], ignore_conflicts=True)


class CommandLedger(_Cache):
    """The cap is on what this one run spends."""

    def __init__(self, cap_micros: Micros) -> None:
        self.cap_micros, self.spent_micros = cap_micros, 0

    def reserve(self, micros: Micros) -> bool:
        if fits := self.spent_micros + micros <= self.cap_micros:
            self.spent_micros += micros
        return fits

    def release(self, micros: Micros) -> None:
        self.spent_micros -= micros


class StudyLedger(_Cache):
    """The cap is on all that the study ever spends, however many jobs run at once."""

    def __init__(self, study_id: int) -> None:
        self.study_id = study_id
        self._setup = Setup.objects.filter(study_id=study_id)

    def reserve(self, micros: Micros) -> bool:
        if not self._setup.filter(is_on=True).exists():
            raise Refused(_("The forecaster was switched off. Finished calls are kept."))
        if not micros:
            return True
        with_room = self._setup.filter(spent_micros__lte=F("cap_micros") - micros)
        return bool(with_room.update(spent_micros=F("spent_micros") + micros))

    def release(self, micros: Micros) -> None:
        self._setup.update(spent_micros=F("spent_micros") - micros)
