"""A codebook as a table: Taguette's, ours, or one made by hand."""

from interviews.exchange.project import (
    MAX_DEPTH,
    PATH_SEPARATOR,
    Path,
    Project,
    ProjectCode,
    code_name,
    colour_of,
    taguette_path,
)
from interviews.text.characters import clean, one_line
from studies.tables.reader import Row, Table, column_name

HEADER = ["code", "definition", "colour"]
REQUIRED = ["code"]
ALIASES = {
    **dict.fromkeys(("tag", "name", "path", "code_name", "tag_name", "codes", "tags"), "code"),
    **dict.fromkeys(("description", "comment", "memo"), "definition"),
    **dict.fromkeys(("parent_code", "category", "code_group"), "parent"),
    "color": "colour",
}


def codebook_in(table: Table) -> Project:
    project = Project()
    is_from_taguette = column_name(table.headings["code"]) in ("tag", "path")
    for row in table.rows:
        name = one_line(_cell(row, "code"))
        path = taguette_path(name) if is_from_taguette else _path(name)
        if not any(path):
            row.refuse("the code has no name")
        parent = _path(_cell(row, "parent"))
        known = [each for each in project.codes if each[-len(parent) :] == parent] if parent else []
        path = (*(known[0] if known else parent), *path)
        if len(path) > MAX_DEPTH:
            row.refuse(f"codes are nested more than {MAX_DEPTH} deep")
        colour = row.get("colour", _colour) or ""
        definition = clean(_cell(row, "definition"))
        project.add_code(ProjectCode(name if is_from_taguette else path[-1], path, definition, colour))
    return project


def codebook_rows(project: Project) -> list[list[str]]:
    return [[PATH_SEPARATOR.join(path), code.definition, code.colour] for path, code in project.codes.items()]


def _cell(row: Row, column: str) -> str:
    """Without the apostrophe that keeps text from being taken for a formula."""
    text = row.text(column)
    return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text


def _path(text: str) -> Path:
    return tuple(filter(None, map(code_name, text.split(PATH_SEPARATOR.strip()))))


def _colour(text: str) -> str:
    if colour := colour_of(text):
        return colour
    raise ValueError('is not a colour such as "#2a7de1"')
