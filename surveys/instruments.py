"""Making, changing, copying and deleting instruments."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Exists, OuterRef, RestrictedError
from django.utils.translation import gettext as _

from studies.errors import Refused
from studies.models import Study, User
from studies.trail import record
from surveys.checking import parse_survey
from surveys.definition import Survey
from surveys.models import Instrument, Response


@transaction.atomic
def create_instrument(
    study: Study, name: str, survey: Survey, by: User | None, import_report: Sequence[dict[str, str]] = ()
) -> Instrument:
    instrument = study.instruments.create(
        name=name[:200],
        definition=parse_survey(survey.as_json()).as_json(),
        import_report=list(import_report),
    )
    record(study, by, "survey created", instrument=instrument.pk)
    return instrument


def copy_instrument(instrument: Instrument, study: Study, by: User | None) -> Instrument:
    name = _("Copy of %s") % instrument.name if study.pk == instrument.study_id else instrument.name
    return create_instrument(study, name, instrument.survey, by, instrument.import_report)


def is_answered(instrument: Instrument) -> bool:
    """Whether anyone has started on the current version."""
    uses = instrument.administrations.filter(version=instrument.version)
    return Response.objects.filter(administration__in=uses).exists()


@contextmanager
def editing(instrument: Instrument, by: User | None) -> Iterator[Survey]:
    """Change the survey in place. If the current version has been answered, the result is a new version.

    Administrations that nobody has started follow the change; the others keep the version that they have.
    """
    with transaction.atomic():
        instrument.refresh_from_db(from_queryset=Instrument.objects.select_for_update(no_key=True))
        survey = Survey.model_validate(instrument.definition)
        unchanged = survey.as_json()
        yield survey
        instrument.survey = parse_survey(survey.as_json())
        if instrument.survey.as_json() == unchanged:
            return
        list(instrument.administrations.select_for_update(no_key=True).order_by("pk").values_list("pk"))
        if is_answered(instrument):
            instrument.version += 1
            record(
                instrument.study,
                by,
                "survey version started",
                instrument=instrument.pk,
                version=instrument.version,
            )
        instrument.definition = instrument.survey.as_json()
        instrument.save(update_fields=["definition", "version"])
        unstarted = instrument.administrations.filter(
            ~Exists(Response.objects.filter(administration=OuterRef("pk")))
        )
        unstarted.update(definition=instrument.definition, version=instrument.version)


@transaction.atomic
def delete_instrument(instrument: Instrument, by: User | None) -> None:
    record(instrument.study, by, "survey deleted", instrument=instrument.pk)
    try:
        instrument.delete()
    except RestrictedError:
        raise Refused(_("This survey has been sent, or an event uses it, so it cannot be deleted.")) from None
