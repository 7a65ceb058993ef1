"""Who said what, by code. It counts people and their own words; a theme includes the codes under it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from interviews.codebook import Branch, code_tree
from interviews.models import Coding, Interviewee, Verdict
from interviews.permissions import quotable, unblinded_transcripts
from studies.models import Study

Place = tuple[int, int, int]
"""A transcript's id, and a start and end in it."""


@dataclass(frozen=True)
class Quotation:
    text: str
    speaker: Interviewee

    def __str__(self) -> str:
        return f"“{self.text}” [{self.speaker}]"


@dataclass(frozen=True)
class Theme:
    branch: Branch
    people: int
    out_of: int
    passages: int
    quotations: list[Quotation]

    @property
    def count(self) -> str:
        text = ngettext(
            "%(people)d of %(all)d participant", "%(people)d of %(all)d participants", self.out_of
        )
        return text % {"people": self.people, "all": self.out_of}


def _merged(places: Iterable[Place]) -> list[Place]:
    """Excerpts that overlap are one passage, so two coders of the same words do not count twice."""
    passages: list[Place] = []
    for transcript, start, end in sorted(places):
        if passages and passages[-1][0] == transcript and start < passages[-1][2]:
            passages[-1] = (transcript, passages[-1][1], max(end, passages[-1][2]))
        else:
            passages.append((transcript, start, end))
    return passages


class Findings:
    """Over the open transcripts of one kind. Those still being coded blind are left out."""

    def __init__(self, study: Study, kind: str) -> None:
        self.study, self.kind = study, kind
        self.transcripts = unblinded_transcripts(study).filter(kind=kind)
        self.tree = code_tree(study)
        people = study.interviewees.filter(speakers__transcript__in=self.transcripts).select_related(
            "participant"
        )
        self.people = {person.pk: person for person in people}

    @property
    def codings(self) -> QuerySet[Coding]:
        return Coding.objects.filter(excerpt__transcript__in=self.transcripts).exclude(
            verdict=Verdict.DROPPED
        )

    @cached_property
    def _places(self) -> dict[tuple[int, int], list[Place]]:
        """By code id and interviewee id."""
        places = defaultdict(list)
        quote = ("excerpt__quotes__interviewee", "excerpt__quotes__start", "excerpt__quotes__end")
        for code, transcript, person, start, end in self.codings.values_list(
            "code", "excerpt__transcript", *quote
        ):
            if person in self.people and code in self.tree:
                places[code, person].append((transcript, start, end))
        return places

    @cached_property
    def passages(self) -> dict[int, Counter[int]]:
        """By code id, each interviewee's number of passages with that code or one under it."""
        pooled: dict[tuple[int, int], list[Place]] = defaultdict(list)
        for (code, person), places in self._places.items():
            for theme in self.tree[code].lineage:
                pooled[theme, person] += places
        counts: dict[int, Counter[int]] = {code: Counter() for code in self.tree}
        for (theme, person), places in pooled.items():
            counts[theme][person] = len(_merged(places))
        return counts

    def quotations(self, only_chosen: bool) -> dict[int, list[Quotation]]:
        """By code id, from those who allow quoting."""
        allowed = set(quotable(self.study).values_list("pk", flat=True))
        codings = self.codings.filter(is_chosen=True) if only_chosen else self.codings
        rows = codings.order_by("excerpt__transcript", "excerpt__start").values_list(
            "code", "excerpt__quotes__interviewee", "excerpt__quotes__text"
        )
        quotations = defaultdict(list)
        for code, person, text in dict.fromkeys(rows):
            if person in allowed and person in self.people:
                quotations[code].append(Quotation(text, self.people[person]))
        return quotations

    def themes(self) -> list[Theme]:
        chosen = self.quotations(only_chosen=True)
        return [
            Theme(branch, len(self.passages[pk]), len(self.people), self.passages[pk].total(), chosen[pk])
            for pk, branch in self.tree.items()
        ]

    def co_occurrence(self) -> Counter[tuple[int, int]]:
        """For two codes, how many people have both on the same words; for one code twice, how many have it."""
        by_person: dict[int, list[tuple[int, int, int, int]]] = defaultdict(list)
        for (code, person), places in self._places.items():
            by_person[person] += [(*place, code) for place in _merged(places)]
        people: Counter[tuple[int, int]] = Counter()
        for passages in by_person.values():
            pairs, running = set(), list[tuple[int, int, int]]()
            for transcript, start, end, code in sorted(passages):
                running = [each for each in running if each[0] == transcript and each[1] > start]
                running.append((transcript, end, code))
                pairs |= {pair for *_place, other in running for pair in ((code, other), (other, code))}
            people.update(pairs)
        return people

    @property
    def note(self) -> str:
        return _(
            "Counts are of people, by their own words only. A code includes the codes under it. Excerpts that "
            "overlap are one passage."
        )
