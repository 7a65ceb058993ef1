"""A claim's features in a study: gathering them, correcting them, and the claim as the bots see it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from botengine.features.catalogue import CATALOGUE
from botengine.features.finding import OPPOSITE, Findings, merge
from botengine.models import ClaimFeatures
from botengine.population.population import Population
from markets.claims import Claim
from markets.models import Question
from studies.errors import Refused
from studies.models import Job, User
from studies.trail import record

MAX_TESTS = 500


@dataclass(frozen=True)
class Dossier:
    """What is known of one claim. What came from a paper or a DOI that it no longer has is ignored."""

    question: Question
    kept: ClaimFeatures

    @property
    def paper_is_read(self) -> bool:
        return self.kept.paper_name == (self.question.paper.name or "")

    @property
    def doi(self) -> str:
        return self.question.facts.get("doi") or (self.kept.doi_in_paper if self.paper_is_read else "")

    @property
    def is_looked_up(self) -> bool:
        return bool(self.doi) and self.kept.doi == self.doi

    @property
    def tests(self) -> list[dict[str, Any]]:
        return self.kept.tests if self.paper_is_read else []

    @property
    def own_test(self) -> dict[str, Any] | None:
        return self.tests[self.kept.chosen_test] if self.tests and self.kept.chosen_test is not None else None

    def findings(self) -> Findings:
        """A correction outranks the claim's own columns, which outrank what was found."""
        claim, kept = self.question.as_claim(), self.kept
        found = merge(
            kept.from_paper if self.paper_is_read else {}, kept.from_services if self.is_looked_up else {}
        )
        for name, value in {**claim.extras, "sample_size": claim.sample_size}.items():
            if name in CATALOGUE and value is not None:
                found[name] = {"value": value, "source": "claim"}
        for name, value in kept.corrections.items():
            found[name] = {"value": value, "source": "correction"}
        return found

    def claim(self) -> Claim:
        claim = self.question.as_claim()
        values: dict[str, Any] = claim.extras | {
            name: each["value"] for name, each in self.findings().items()
        }
        size = values.pop("sample_size", None)
        extras = {name: value for name, value in values.items() if isinstance(value, int | float)}
        claim = replace(claim, doi=self.doi, sample_size=size, extras=extras)
        if test := self.own_test:
            bound = f"{OPPOSITE[test['relation']]} ".removeprefix("= ")
            claim = replace(claim, p_value=f"{bound}{max(test['p'], 1e-300):.4g}")
            if test["correlation"] is not None and not bound:
                claim = replace(claim, effect_size=round(test["correlation"], 4), effect_type="r")
        return claim

    def claim_for(self, population: Population) -> Claim:
        """The PDF's DOI may be a supplement's or misread, so it cannot clear a title that the bots learned from."""
        entered, claim = self.question.as_claim(), self.claim()
        return replace(claim, doi=entered.doi) if population.was_trained_on(entered) else claim


def dossiers_of(questions: Iterable[Question]) -> list[Dossier]:
    claims = [question for question in questions if question.is_claim]
    kept = ClaimFeatures.objects.in_bulk([question.pk for question in claims], field_name="question_id")
    return [Dossier(each, kept.get(each.pk) or ClaimFeatures(question=each)) for each in claims]


def dossier_of(question: Question) -> Dossier:
    return dossiers_of([question])[0]


def gather_features(job: Job, question_ids: list[int], reads_papers: bool, as_of: str | None) -> str:
    """Read the claims' papers; and, given a date, look their DOIs up."""
    for done, question_id in enumerate(question_ids):
        if not (question := Question.objects.filter(pk=question_id).first()):
            continue
        if reads_papers and question.paper:
            _read_paper(question)
        if as_of:
            _look_up(question, date.fromisoformat(as_of), job, done, len(question_ids))
        job.report((done + 1) / len(question_ids))
    if len(question_ids) == 1:
        return reverse("claim_features", args=[job.study_id, question_ids[0]])
    return reverse("populations", args=[job.study_id])


def _read_paper(question: Question) -> None:
    from botengine.features.from_paper import PaperReading, read_paper
    from botengine.features.paper_text import read_pdf

    try:
        with question.paper.open("rb") as file:
            reading, error = read_paper(read_pdf(file, _("The paper"))), ""
    except Refused as refusal:
        reading, error = PaperReading({}, [], ""), str(refusal)
    found: dict[str, Any] = {
        "paper_name": question.paper.name,
        "paper_error": error,
        "from_paper": reading.findings,
        "doi_in_paper": reading.doi,
        "tests": reading.tests[:MAX_TESTS],
    }
    if dossier_of(question).tests != found["tests"]:
        found["chosen_test"] = None
    ClaimFeatures.objects.update_or_create(question=question, defaults=found)


def _look_up(question: Question, as_of: date, job: Job, done: int, total: int) -> None:
    from botengine.scholarly.file_cache import FileCache
    from botengine.scholarly.lookup import look_up_doi

    dossier = dossier_of(question)
    if not dossier.doi:
        return
    try:
        found, notes = look_up_doi(
            dossier.doi, as_of, FileCache(), lambda part: job.report((done + part) / total)
        )
    except Refused as refusal:
        found, notes = {}, [str(refusal)]
    if notes and dossier.is_looked_up and dossier.kept.as_of == as_of:
        found = dossier.kept.from_services | found
    ClaimFeatures.objects.update_or_create(
        question=question,
        defaults={"doi": dossier.doi, "as_of": as_of, "from_services": found, "service_notes": notes},
    )


def _lock(question: Question) -> ClaimFeatures:
    return ClaimFeatures.objects.select_for_update().get_or_create(question=question)[0]


@transaction.atomic
def choose_test(question: Question, number: int | None, by: User) -> None:
    kept = _lock(question)
    if number is not None and not 0 <= number < len(Dossier(question, kept).tests):
        raise Refused(_("That test is not in the paper as it stands. Read the paper again."))
    kept.chosen_test = number
    kept.save(update_fields=["chosen_test"])
    record(question.study, by, "claim's test chosen", question=question.pk, test=number)


@transaction.atomic
def correct_feature(question: Question, name: str, value: float | str | None, by: User) -> None:
    kept = _lock(question)
    kept.corrections[name] = value
    kept.save(update_fields=["corrections"])
    record(question.study, by, "feature corrected", question=question.pk, feature=name)


@transaction.atomic
def undo_correction(question: Question, name: str, by: User) -> None:
    kept = _lock(question)
    kept.corrections.pop(name, None)
    kept.save(update_fields=["corrections"])
    record(question.study, by, "correction undone", question=question.pk, feature=name)
