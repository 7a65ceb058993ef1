"""Reading what a page posted."""

from django.http import Http404, QueryDict


def numbers_in(data: QueryDict, name: str) -> list[int]:
    """The ids or offsets given under `name`; anything else is ignored."""
    return [int(each) for each in data.getlist(name) if each.isascii() and each.isdigit() and len(each) < 18]


def number_in(data: QueryDict, name: str) -> int:
    if numbers := numbers_in(data, name):
        return numbers[0]
    raise Http404
