"""Tables on a terminal."""

from studies.tables.formats import Sheet, printed


def as_text(sheet: Sheet) -> str:
    rows, numeric = printed(sheet)
    lines = [list(sheet.header), *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    grid = [
        "  ".join(
            text.rjust(width) if right else text.ljust(width)
            for text, width, right in zip(line, widths, numeric, strict=True)
        ).rstrip()
        for line in lines
    ]
    return "\n".join([sheet.title, "", *grid, "", *sheet.notes, ""])
