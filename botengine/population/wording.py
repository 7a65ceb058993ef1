"""Word lists, learned from the training claims: how much each word goes with replicating."""

import math
from collections import Counter
from collections.abc import Mapping

import numpy as np

from botengine.population.cases import Cases, Floats, Integers, Mask

MIN_PAPERS_PER_WORD = 2
SHRINKAGE = 3.0


def wording_score(stems: frozenset[str], weights: Mapping[str, float]) -> float:
    """NaN if no word is known. Unknown words count in the length, so unfamiliar text scores near zero."""
    known = [weights[stem] for stem in stems if stem in weights]
    return math.fsum(known) / math.sqrt(len(stems)) if known else math.nan


def learn_wording(cases: Cases, field: str, folds: Integers) -> tuple[dict[str, float], Floats]:
    """A ridge regression's weight for each stem, and each claim's score from the other folds alone.

    Bots learn from those scores, for a list flatters the claims that it was made from.
    """
    from scipy import sparse
    from scipy.sparse.linalg import lsqr

    texts = [reading.words[field] for reading in cases.readings]
    uses = {(stem, paper) for text, paper in zip(texts, cases.papers.tolist(), strict=True) for stem in text}
    papers_using = Counter(stem for stem, _ in uses)
    stems = sorted(stem for stem, papers in papers_using.items() if papers >= MIN_PAPERS_PER_WORD)
    scores = np.full(len(cases), np.nan)
    if not stems:
        return {}, scores
    column_of = {stem: column for column, stem in enumerate(stems)}
    cells = [
        (len(text) ** -0.5, row, column_of[stem])
        for row, text in enumerate(texts)
        for stem in sorted(text)
        if stem in column_of
    ]
    values, rows, columns = zip(*cells, strict=True)
    matrix = sparse.csr_array((values, (rows, columns)), shape=(len(texts), len(stems)))
    surprise = cases.outcomes - cases.base_rate

    def fit(chosen: Mask) -> Floats:
        root = np.sqrt(cases.weights * chosen)
        return lsqr(sparse.diags_array(root) @ matrix, root * surprise, damp=SHRINKAGE**0.5, iter_lim=20)[0]

    for fold in np.unique(folds):
        scores[folds == fold] = (matrix @ fit(folds != fold))[folds == fold]
    scores[np.diff(matrix.indptr) == 0] = np.nan
    return dict(zip(stems, fit(np.ones(len(texts), bool)).round(5).tolist(), strict=True)), scores
