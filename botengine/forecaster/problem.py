"""What the model is told about a question. There is no place here for an outcome, a price or a participant."""

from dataclasses import dataclass, field
from datetime import date

from markets.claims import Claim
from markets.specs import QuestionSpec


@dataclass(frozen=True)
class Problem:
    id: str
    question: str
    background: str = ""
    criteria: str = ""
    opens: date | None = None
    closes: date | None = None
    claim: Claim | None = None
    paper_text: str = field(default="", repr=False)

    @property
    def keywords(self) -> str:
        """What to search for when the model writes no query."""
        return (self.claim.title or self.claim.claim) if self.claim else self.question

    def describe(self, today: date, most_characters: int) -> str:
        parts = {
            "Question": self.question,
            "Background": self.background[:most_characters],
            "How it resolves": self.criteria[:most_characters],
            "Opened": self.opens,
            "Closes": self.closes,
            "Today": today,
        }
        return "\n".join(f"{label}: {value}" for label, value in parts.items() if value)


def problem_of_spec(spec: QuestionSpec) -> Problem:
    opens, closes = (moment.date() if moment else None for moment in (spec.begins_at, spec.closes_at))
    return Problem(spec.key, spec.title, spec.background, spec.criteria, opens, closes)


def problem_of_claim(claim: Claim, paper_text: str = "") -> Problem:
    facts = {
        "Paper": claim.title,
        "Authors": claim.authors,
        "Journal": claim.journal,
        "Year": claim.year,
        "Discipline": claim.discipline,
        "Sample size": claim.sample_size,
        "p-value": claim.p_value,
        f"Effect size {claim.effect_type}".strip(): claim.effect_size,
    }
    return Problem(
        id=claim.id,
        question=f"Will this finding replicate? {claim.claim or claim.title}".strip(),
        background="; ".join(
            f"{label}: {value}" for label, value in facts.items() if value not in (None, "")
        ),
        criteria=claim.replication
        or "Yes if a new study with the same design finds a significant effect in the same direction.",
        claim=claim,
        paper_text=paper_text,
    )
