"""Reading a coded project or a codebook, told apart by what is in the file."""

import io
from typing import IO

from interviews.exchange.codebook_table import ALIASES, REQUIRED, codebook_in
from interviews.exchange.project import Project
from interviews.exchange.refi_reader import main_member, read_refi
from interviews.exchange.taguette import SIGNATURE, read_taguette
from studies.errors import Refused
from studies.limits import open_zip, read_limited, read_member
from studies.tables.reader import read_table


def read_project(file: IO[bytes], name: str, project_name: str = "") -> Project:
    """`project_name` picks one of several projects in a Taguette database."""
    data = read_limited(file, name)
    if data.startswith(SIGNATURE):
        return read_taguette(data, name, project_name)
    if data.startswith(b"PK"):
        archive = open_zip(data, name)
        if member := main_member(archive):
            return read_refi(read_member(archive, member, name), name, archive)
        if not name.lower().endswith((".xlsx", ".ods")) and "xl/workbook.xml" not in archive.namelist():
            raise Refused(f"{name} has no .qde file in it, so it is not a REFI-QDA project.")
    elif data[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n").startswith(b"<"):
        return read_refi(data, name)
    elif name.lower().endswith((".qdpx", ".qdc", ".qde", ".sqlite3")):
        raise Refused(f"{name} is empty or damaged, or is not the kind of file that its name says.")
    return codebook_in(read_table(io.BytesIO(data), name, REQUIRED, ALIASES))
