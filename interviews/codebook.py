"""The tree of codes, and changes to it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from interviews.exchange.project import MAX_DEPTH, PATH_SEPARATOR, Path, code_name
from interviews.models import Code, Coding, Excerpt
from interviews.text.characters import clean, fold
from studies.errors import Refused
from studies.models import Study, User
from studies.staffing import lock_study
from studies.trail import record

COLOURS = "#e6a100 #2a7de1 #1a9e77 #d95f8d #8a63d2 #e2622b #17a2b8 #7f9a1f #a0693a #6b7a90".split()  # noqa: SIM905


@dataclass(frozen=True)
class Branch:
    code: Code
    path: Path
    lineage: tuple[int, ...]
    """The ids of the codes on the path, this one last."""

    def __str__(self) -> str:
        return PATH_SEPARATOR.join(self.path)

    @property
    def depth(self) -> int:
        return len(self.path) - 1


def code_tree(study: Study) -> dict[int, Branch]:
    """By id, in the order of an outline."""
    children = defaultdict(list)
    for code in sorted(study.codes.all(), key=lambda code: (fold(code.name), code.pk)):
        children[code.parent_id].append(code)

    def under(path: Path, lineage: tuple[int, ...]) -> Iterator[Branch]:
        for code in children[lineage[-1] if lineage else None]:
            yield (branch := Branch(code, (*path, code.name), (*lineage, code.pk)))
            yield from under(branch.path, branch.lineage)

    return {branch.code.pk: branch for branch in under((), ())}


def family_of(code_id: int, tree: dict[int, Branch]) -> list[int]:
    """The code and all those under it."""
    return [pk for pk, branch in tree.items() if code_id in branch.lineage]


def next_colour(codes_so_far: int) -> str:
    return COLOURS[codes_so_far % len(COLOURS)]


def namesake(study: Study, parent_id: int | None, name: str, but: int | None = None) -> Code | None:
    siblings = study.codes.filter(parent=parent_id).exclude(pk=but or 0)
    return next((code for code in siblings if code.name.casefold() == code_name(name).casefold()), None)


@transaction.atomic
def save_code(code: Code) -> Code:
    """Create, rename or move it. The codes under it move with it."""
    lock_study(code.study)
    code.name, code.definition = code_name(code.name), clean(code.definition).strip()
    if not code.name:
        raise Refused(_("Give the code a name."))
    tree = code_tree(code.study)
    _check_place(code, code.parent_id, tree, levels_added=1)
    if namesake(code.study, code.parent_id, code.name, but=code.pk):
        raise Refused(_('There is already a code "%s" there. Merge them, or choose another name.') % code)
    code.colour = code.colour or next_colour(len(tree))
    code.save()
    return code


def _check_place(code: Code, parent_id: int | None, tree: dict[int, Branch], levels_added: int) -> None:
    if any(pk and pk not in tree for pk in (code.pk, parent_id)):
        raise Refused(_("That code has just been merged or deleted."))
    above = tree[parent_id].lineage if parent_id else ()
    if code.pk in above:
        raise Refused(_("A code cannot go into itself, or into a code that is under it."))
    below = max((tree[pk].depth - tree[code.pk].depth for pk in family_of(code.pk, tree)), default=0)
    if len(above) + levels_added + below > MAX_DEPTH:
        raise Refused(_("Codes can be nested %d deep at most.") % MAX_DEPTH)


@transaction.atomic
def merge_codes(source: Code, target: Code, by: User | None) -> None:
    """The target takes the source's codings, memos, definition and the codes under it."""
    lock_study(source.study)
    _check_place(source, target.pk, code_tree(source.study), levels_added=0)
    record(source.study, by, "codes merged", source=source.pk, target=target.pk)
    _merge(source, target)


def _twins(of: Code) -> QuerySet[Coding]:
    return of.codings.filter(excerpt=OuterRef("excerpt"), coder=OuterRef("coder"))


def _merge(source: Code, target: Code) -> None:
    target.codings.filter(Exists(_twins(source).filter(is_chosen=True))).update(is_chosen=True)
    source.codings.exclude(Exists(_twins(target))).update(code=target)
    source.memos.update(code=target)
    if source.definition not in target.definition:
        target.definition = f"{target.definition}\n\n{source.definition}".strip()
        target.save(update_fields=["definition"])
    _rehome_children(source, target.pk)
    source.delete()


def _rehome_children(code: Code, parent_id: int | None) -> None:
    for child in code.children.all():
        if twin := namesake(code.study, parent_id, child.name, but=code.pk):
            _merge(child, twin)
        else:
            child.parent_id = parent_id
            child.save(update_fields=["parent"])


@transaction.atomic
def delete_code(code: Code, by: User | None) -> None:
    """Its codings go. Other codes on the same passages stay, and the codes under it move up."""
    lock_study(code.study)
    record(code.study, by, "code deleted", code=code.pk, codings=code.codings.count())
    _rehome_children(code, code.parent_id)
    others = Coding.objects.filter(excerpt=OuterRef("pk")).exclude(code=code)
    Excerpt.objects.filter(~Exists(others), codings__code=code, memos=None).delete()
    code.delete()
