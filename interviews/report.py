"""The findings as tables, for a page, a paper or a spreadsheet."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from interviews.behaviour import Behaviour
from interviews.findings import Findings
from interviews.models import Interviewee
from studies.tables.formats import Sheet

PRINTED_COLUMNS = 12


def themes_sheet(findings: Findings) -> Sheet:
    rows = [
        [str(theme.branch), theme.count, theme.people, theme.passages, theme.branch.code.definition]
        for theme in findings.themes()
    ]
    header = [_("Theme"), _("Raised by"), _("People"), _("Passages"), _("Definition")]
    return Sheet(_("Themes"), header, rows, [findings.note])


def quotes_sheet(findings: Findings, only_chosen: bool = True) -> Sheet:
    quotations = findings.quotations(only_chosen)
    rows = [[str(branch), str(each)] for pk, branch in findings.tree.items() for each in quotations[pk]]
    title = _("Chosen quotes") if only_chosen else _("Excerpts")
    return Sheet(title, [_("Theme"), _("Quote")], rows, [_("Only from people who allow quoting.")])


def participants_sheet(findings: Findings, people: Sequence[Interviewee] | None = None) -> Sheet:
    people = list(findings.people.values()) if people is None else people
    rows = [
        [str(branch), *(findings.passages[pk][x.pk] for x in people)] for pk, branch in findings.tree.items()
    ]
    note = _("Each cell is a number of passages.")
    return Sheet(_("Codes by participant"), [_("Code"), *map(str, people)], rows, [note, findings.note])


def co_occurrence_sheet(findings: Findings, most_codes: int | None = None) -> Sheet:
    people = findings.co_occurrence()
    used = [pk for pk in findings.tree if people[pk, pk]]
    commonest = set(sorted(used, key=lambda pk: -people[pk, pk])[:most_codes])
    codes = [pk for pk in used if pk in commonest]
    rows = [[f"{n}. {findings.tree[a]}", *(people[a, b] for b in codes)] for n, a in enumerate(codes, 1)]
    notes = [_("Each cell is the number of people who have both codes on the same words.")]
    if len(codes) < len(used):
        notes.append(_("These are the %d commonest codes. The spreadsheet has them all.") % len(codes))
    return Sheet(_("Co-occurrence"), [_("Code"), *map(str, range(1, len(codes) + 1))], rows, notes)


def report(findings: Findings, for_print: bool) -> list[Sheet]:
    """On paper, a table that would be too wide is turned into a list or cut short."""
    by_participant = participants_sheet(findings)
    if for_print and len(findings.people) > PRINTED_COLUMNS:
        names = {pk: str(person) for pk, person in findings.people.items()}
        rows = [
            [
                str(branch),
                ", ".join(
                    f"{name} ({n})" for pk, name in names.items() if (n := findings.passages[code][pk])
                ),
            ]
            for code, branch in findings.tree.items()
        ]
        by_participant = Sheet(
            by_participant.title, [_("Code"), _("People (passages)")], rows, [findings.note]
        )
    together = co_occurrence_sheet(findings, PRINTED_COLUMNS if for_print else None)
    sheets = [themes_sheet(findings), quotes_sheet(findings), by_participant, together]
    behaviour = Behaviour(findings)
    if any(measure.by_participant for measure in behaviour.measures):
        sheets.append(behaviour.sheet_of_every_code())
    return sheets
