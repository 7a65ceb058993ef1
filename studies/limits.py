"""Opening files that people bring, within limits that are far above real files and cheap to check."""

import io
import zipfile
from typing import IO
from xml.etree.ElementTree import Element, ParseError

from studies.errors import Refused

MB = 2**20
MAX_UPLOAD_BYTES = 200 * MB
MAX_UNZIPPED_BYTES = 500 * MB
MAX_ZIP_MEMBERS = 20_000
MAX_XML_DEPTH = 100
MAX_XML_ELEMENTS = 2_000_000


def read_limited(file: IO[bytes], name: str, max_bytes: int = MAX_UPLOAD_BYTES) -> bytes:
    data = file.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise Refused(f"{name} is larger than {max_bytes // MB} MB.")
    return data


def open_zip(data: bytes, name: str, max_unzipped_bytes: int = MAX_UNZIPPED_BYTES) -> zipfile.ZipFile:
    """Check a zip, or an Office file, before anything unpacks it. A member never yields more than it states."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise Refused(f"{name} is damaged, or is not the kind of file that its name says.") from error
    members = archive.infolist()
    if len(members) > MAX_ZIP_MEMBERS:
        raise Refused(f"{name} holds more than {MAX_ZIP_MEMBERS:,} files.")
    if sum(member.file_size for member in members) > max_unzipped_bytes:
        raise Refused(f"{name} is larger than {max_unzipped_bytes // MB} MB when unzipped.")
    return archive


def read_member(archive: zipfile.ZipFile, member: str, name: str) -> bytes:
    try:
        return archive.read(member)
    except KeyError:
        raise Refused(f"{name} has no {member} in it.") from None
    except Exception as error:  # each compression method has errors of its own
        raise Refused(f"{name}: {member} is damaged or encrypted.") from error


def parse_xml(data: bytes, name: str) -> Element:
    """The root element. Entities and outside references are refused."""
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import iterparse

    if data.count(b"<") - data.count(b"</") > MAX_XML_ELEMENTS:
        raise Refused(f"{name} has more than {MAX_XML_ELEMENTS:,} XML elements.")
    depth = 0
    try:
        events = iterparse(io.BytesIO(data), events=("start", "end"))
        for event, _ in events:
            depth += 1 if event == "start" else -1
            if depth > MAX_XML_DEPTH:
                raise Refused(f"{name} nests XML more than {MAX_XML_DEPTH} deep.")
    except DefusedXmlException as error:
        raise Refused(f"{name} declares XML entities, which are not allowed.") from error
    except (ParseError, LookupError, ValueError) as error:
        raise Refused(f"{name} is not well-formed XML ({error}).") from error
    return events.root
