"""What a claims table's own columns say about a claim. What is not known is left out."""

import html
import math
import re
from dataclasses import dataclass
from statistics import NormalDist

from botengine.features.statistics import Result, find_results, tidy_text
from markets.claims import Claim, split_p_value

MEASURES = ("evidence", "shortfall", "log_n", "effect")
TEXTS = ("title", "claim", "journal", "discipline")
EXTRA = "extra:"
SIGNIFICANT_Z = 1.96
MAX_Z = 6.0
# Journals let authors stop at "p < .001", so that bound says nothing about how far below it p lies.
REPORTING_FLOOR = 0.001
STEM_LETTERS = 6
MAX_TEXT_CHARACTERS = 5000


@dataclass(frozen=True)
class Reading:
    """A claim as numbers and sets of word stems."""

    numbers: dict[str, float]
    words: dict[str, frozenset[str]]


def read_claim(claim: Claim) -> Reading:
    relation, p = split_p_value(claim.p_value) if claim.p_value else ("", 1.0)
    if p == 0:
        relation, p = "<", REPORTING_FLOOR
    result = _quoted_result(claim.claim, relation, p)
    size = claim.sample_size or (result and result.sample_size)
    effect = correlation(claim.effect_size, claim.effect_type)
    if effect is None and "r" in claim.extras:
        effect = correlation(claim.extras["r"], "r")
    implied_z = math.atanh(min(effect, 0.99)) * math.sqrt(max(size - 3, 1)) if size and effect else None
    z = z_of(result.p) if result else _likely_z(relation, p, implied_z)
    numbers = {
        "evidence": None if z is None else min(max(z, SIGNIFICANT_Z), MAX_Z),
        "shortfall": None if z is None else max(SIGNIFICANT_Z - z, 0),
        "log_n": math.log(size) if size else None,
        "effect": result.correlation if effect is None and result else effect,
    } | {EXTRA + name: value for name, value in claim.extras.items()}
    return Reading(
        {name: value for name, value in numbers.items() if value is not None},
        {field: stems(getattr(claim, field)) for field in TEXTS},
    )


def words_in(text: str) -> list[str]:
    plain = re.sub(r"</?\w+>", " ", html.unescape(text[:MAX_TEXT_CHARACTERS]))
    return re.findall(r"[^\W\d_]{3,}", tidy_text(plain).casefold())


def stems(text: str) -> frozenset[str]:
    return frozenset(word[:STEM_LETTERS] for word in words_in(text))


def z_of(p: float) -> float:
    return -NormalDist().inv_cdf(max(p, 1e-300) / 2)


def _quoted_result(text: str, relation: str, p: float) -> Result | None:
    """The first test in the claim's text that agrees with its p-value. It makes a bound exact."""
    results = [each for each in find_results(tidy_text(text[:MAX_TEXT_CHARACTERS])) if each.relation == "="]
    labelled = [each for each in results if each.reported and each.reported.value == p]
    return next((each for each in labelled or results if _agrees(each.p, relation, p)), None)


def _agrees(recomputed: float, relation: str, p: float) -> bool:
    """Loosely, for statistics and p-values are both rounded."""
    if relation == "<":
        return recomputed <= 1.5 * p
    if relation == ">":
        return recomputed >= 0.7 * p
    return not relation or abs(z_of(recomputed) - z_of(p)) < 0.3 or recomputed < p <= REPORTING_FLOOR


def _likely_z(relation: str, p: float, implied_z: float | None) -> float | None:
    """For a bound: what the effect and the sample imply, within the range that such a bound stands for."""
    if not relation:
        return implied_z
    if relation == "=":
        return z_of(p)
    if relation == ">":
        return z_of(p + (1 - p) / 3)
    if p <= REPORTING_FLOOR:
        return z_of(p) + 1 if implied_z is None else max(implied_z, z_of(p / 2))
    return z_of(p / 2) if implied_z is None else min(max(implied_z, z_of(p)), z_of(p / 5))


def correlation(effect_size: float | None, effect_type: str) -> float | None:
    """An effect size as |r|; None if its type does not convert."""
    if effect_size is None:
        return None
    size = abs(effect_size)
    kind = re.sub(r"cohen.?s|hedges.?s?|pearson.?s?|partial|[\W_]", "", tidy_text(effect_type).casefold())
    if kind in ("d", "dz", "dv", "g", "h", "smd", "standarddeviationunits"):
        return size / math.hypot(size, 2)
    if kind == "f":
        return size / math.hypot(size, 1)
    if kind in ("or", "oddsratio") and effect_size > 0:
        return correlation(math.log(size) * math.sqrt(3) / math.pi, "d")
    if size > 1:
        return None
    if kind.startswith(("eta", "η", "omega", "ω", "rsquare", "r2")):
        return math.sqrt(size)
    is_r = kind in ("r", "correlation", "rho", "betastd", "phi", "cramersv", "wilcoxonr")
    return size if is_r else None
