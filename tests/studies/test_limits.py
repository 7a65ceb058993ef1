import io
import zipfile

import openpyxl
import pytest

from studies.errors import Refused
from studies.limits import MB, open_zip, parse_xml
from studies.tables.reader import read_table


def test_a_zip_is_refused_by_its_unzipped_size():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a", bytes(2 * MB))
    with pytest.raises(Refused, match="larger than 1 MB when unzipped"):
        open_zip(file.getvalue(), "a.zip", MB)


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        (b"<a>" * 101, "deep"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entities"),
        (b"<a>", "well-formed"),
    ],
)
def test_xml_past_a_limit_is_refused(xml, cause):
    with pytest.raises(Refused, match=cause):
        parse_xml(xml, "a.xml")


def test_a_sheet_with_a_value_in_its_far_corner_is_refused_before_it_is_loaded():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["ZZ20000"] = "id", "far"
    book.save(file)
    with pytest.raises(Refused, match="cells"):
        read_table(io.BytesIO(file.getvalue()), "t.xlsx", ["id"])
