"""Finding names in speech. A person checks the result: no list of names is complete."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from interviews.text.characters import fold
from interviews.text.edits import Edit
from interviews.text.turns import Span

_ACCENTS = "[\u0300-\u036f]*"
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_TELEPHONE = re.compile(
    r"(?<![\w.])(?:\+\d{1,3}[ .-]?|\(?\d{3,5}\)?[ .-])(?:\(?\d{2,4}\)?[ .-]?){1,4}\d{3,4}\b"
)
_INSIDE_A_SENTENCE = re.compile(r"[\w,;\])]\s*$|\b(Dr|Prof|Mr|Mrs|Ms)\.\s*$")
_WORD = re.compile(r"(?<![\w\['’])[^\W\d_][\w'’-]*")
# Names that are also everyday words. In lower case they are left alone, unless given so.
_ALSO_WORDS = frozenset(
    """an art best bill black brown chance do faith field frank grace grant green guy he hope just king lane
    long love low man mark max may mean miles more no page park pat power price ray rich rob rose sample
    self short small so strong sue sun to white will wise wood young you""".split()  # noqa: SIM905
)
_NOT_PART_OF_A_NAME = frozenset(
    """dr prof professor mr mrs ms mx phd md jr sr van von der den de del la le da di du al el bin the of and
    iphone ipad phone laptop guest external host user zoom teams speaker participant scripted interviewer
    interviewee respondent moderator researcher facilitator unknown other question she her he him they them
    """.split()  # noqa: SIM905
)
_NOT_NAMES = frozenset("i i'm i've i'd i'll ok okay".split())  # noqa: SIM905


def parts_of_name(name: str) -> list[str]:
    """The ways to say "Example, Sam (he/him)": in full, then by each word. Nothing for "Speaker 2"."""
    family, _, given = re.sub(r"\(.*?\)|\S+@\S+|['’]s\b", " ", name).partition(",")
    words = re.findall(
        r"[^\W\d_][^\W\d_\u0300-\u036f]*(?:['’\u0300-\u036f-]+[^\W\d_]*)*", f"{given} {family}"
    )
    parts = [word for word in words if len(word) > 1 and fold(word) not in _NOT_PART_OF_A_NAME]
    parts = [part.capitalize() if part in _ALSO_WORDS else part for part in parts]
    halves = [half for part in parts if "-" in part for half in part.split("-") if len(half) > 2]
    return list(dict.fromkeys([" ".join(parts), *parts, *halves])) if parts else []


def contact_details_in(text: str) -> tuple[list[str], list[str]]:
    """E-mail addresses, and telephone numbers."""
    numbers = [each for each in _TELEPHONE.findall(text) if sum(map(str.isdigit, each)) >= 9]
    return list(dict.fromkeys(_EMAIL.findall(text))), list(dict.fromkeys(numbers))


def _key(name: str) -> str:
    return " ".join(re.sub(_ACCENTS, "", fold(name)).split())


def _pattern(key: str) -> str:
    letters = "".join(" +" if letter == " " else re.escape(letter) + _ACCENTS for letter in key)
    # Chinese and Japanese put no spaces round a name.
    return letters if key[0] >= "\u2e80" else rf"(?<![^\W_]){letters}(?![^\W_])"


def name_edits(text: str, replacements: Mapping[str, str], within: Iterable[Span]) -> list[Edit]:
    """Replace whole words, whatever their case or accents, the longest name first."""
    folded = fold(text)
    by_key = {key: new for name, new in replacements.items() if (key := _key(name))}
    everyday = _ALSO_WORDS - set(replacements)
    bare = re.sub("[\u0300-\u036f]", "", folded)
    keys = sorted((key for key in by_key if key.split()[0] in bare), key=len, reverse=True)
    if not keys:
        return []
    # What is in square brackets already stands for a name, and is stepped over.
    done = [re.escape(fold(new)) for new in set(by_key.values()) if new.startswith("[")]
    pattern = re.compile("|".join([*(f"({_pattern(key)})" for key in keys), *done]))
    edits = []
    for start, end in within:
        for found in pattern.finditer(folded, start, end):
            key = keys[found.lastindex - 1] if found.lastindex else ""
            if key and not (key in everyday and text[found.start() : found.end()].islower()):
                edits.append(Edit(found.start(), found.end(), by_key[key]))
    return edits


def possible_names(text: str, within: Iterable[Span]) -> Counter[str]:
    """Runs of capitalised words: people, places and employers, among others.

    A word that opens a sentence counts only if it is never in lower case and another such word follows it.
    """
    in_lower_case = {word for word in _WORD.findall(text) if word.islower()}
    runs: Counter[str] = Counter()
    for start, end in within:
        spans: list[Span] = []
        for found in _WORD.finditer(text, start, end):
            word, at = re.sub(r"['’]s$", "", found[0]), found.start()
            if not _is_capitalised(word):
                continue
            if not _INSIDE_A_SENTENCE.search(text[max(start, at - 8) : at]):
                following = text[found.end() : found.end() + 1] == " " and _WORD.match(
                    text, found.end() + 1, end
                )
                if word.lower() in in_lower_case or not (following and _is_capitalised(following[0])):
                    continue
            joins = spans and text[spans[-1][1] : at] == " "
            spans.append((spans.pop()[0] if joins else at, at + len(word)))
        runs.update(text[a:b] for a, b in spans if fold(text[a:b]) not in _NOT_PART_OF_A_NAME)
    return runs


def _is_capitalised(word: str) -> bool:
    return word[0].isupper() and len(word) > 1 and fold(word) not in _NOT_NAMES
