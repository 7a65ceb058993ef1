"""Writing REFI-QDA projects (.qdpx) and codebooks (.qdc) that pass their schemas."""

import uuid
from collections.abc import Iterable
from datetime import UTC
from itertools import count
from typing import IO
from xml.etree.ElementTree import Element, SubElement, tostring
from zipfile import ZIP_DEFLATED, ZipFile

from interviews.exchange.counting import UTF16_ORIGIN, Ruler, usual_counting
from interviews.exchange.project import AppliedCode, Document, Note, Path, Project
from interviews.text.characters import clean, one_line
from studies.errors import Refused

ORIGIN = "Hybrid Market"
_NAMESPACE = uuid.uuid5(uuid.NAMESPACE_URL, "urn:hybridmarket:refi-qda")


def _stable_guid(*names: str) -> str:
    """The same in each export, so that another tool can merge two of them."""
    return str(uuid.uuid5(_NAMESPACE, "\n".join(names))).upper()


def _xml(root: Element) -> bytes:
    return tostring(root, "utf-8", xml_declaration=True)


def write_qdc(project: Project) -> bytes:
    if not project.codes:
        raise Refused("The codebook is empty, and a .qdc file needs at least one code.")
    root = Element("CodeBook", xmlns="urn:QDA-XML:codebook:1.0", origin=ORIGIN)
    _add_codes(SubElement(root, "Codes"), project)
    return _xml(root)


def _add_codes(codes: Element, project: Project, writer: "_ProjectWriter | None" = None) -> None:
    elements: dict[Path, Element] = {(): codes}
    for path, code in sorted(project.codes.items(), key=lambda entry: len(entry[0])):
        attributes = {"guid": _stable_guid("code", *path), "name": path[-1], "isCodable": "true"}
        colour = {"color": code.colour.upper()} if code.colour else {}
        elements[path] = element = SubElement(elements[path[:-1]], "Code", attributes | colour)
        if code.definition:
            SubElement(element, "Description").text = clean(code.definition)
        if writer:
            writer.add_notes(element, code.notes)


def write_qdpx(project: Project, file: IO[bytes], utf16: bool = False) -> None:
    """Positions count code points, or with `utf16` the units that NVivo counts. They differ after an emoji."""
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        _ProjectWriter(archive, UTF16_ORIGIN if utf16 else ORIGIN).write(project)


class _ProjectWriter:
    def __init__(self, archive: ZipFile, origin: str) -> None:
        self.archive, self.origin = archive, origin
        stem = str(uuid.uuid4()).upper()[:-8]
        self.guids = (f"{stem}{number:08X}" for number in count())
        self.notes = Element("Notes")
        self.users: dict[str, str] = {}
        self.codes: dict[Path, str] = {}

    def write(self, project: Project) -> None:
        root = Element(
            "Project", xmlns="urn:QDA-XML:project:1.0", name=one_line(project.name), origin=self.origin
        )
        users, codebook, sources = Element("Users"), Element("CodeBook"), Element("Sources")
        self.codes = {path: _stable_guid("code", *path) for path in project.codes}
        if project.codes:
            _add_codes(SubElement(codebook, "Codes"), project, self)
        for document in project.documents:
            self._add_document(sources, document)
        references = Element("References")
        self.add_notes(references, project.notes)
        for name, guid in self.users.items():
            SubElement(users, "User", guid=guid, name=name)
        # The schema allows none of these to be empty.
        root.extend([part for part in (users, codebook, sources, self.notes) if len(part)])
        root.extend(list(references))
        self.archive.writestr("project.qde", _xml(root))

    def _by(self, name: str) -> dict[str, str]:
        if name and name not in self.users:
            self.users[name] = _stable_guid("user", name)
        return {"creatingUser": self.users[name]} if name else {}

    def _add_text(self, parent: Element, tag: str, name: str, text: str) -> Element:
        guid = next(self.guids)
        self.archive.writestr(f"sources/{guid}.txt", text)
        return SubElement(parent, tag, guid=guid, name=one_line(name), plainTextPath=f"internal://{guid}.txt")

    def _add_document(self, sources: Element, document: Document) -> None:
        source = self._add_text(sources, "TextSource", document.name, document.text)
        ruler = Ruler(document.text, usual_counting(self.origin))
        for each in document.selections:
            selection = SubElement(
                source,
                "PlainTextSelection",
                guid=next(self.guids),
                name=" ".join(document.text[each.start : min(each.end, each.start + 60)].split()),
                startPosition=str(ruler.position(each.start)),
                endPosition=str(ruler.position(each.end)),
            )
            self._add_codings(selection, each.codings)
            self.add_notes(selection, each.notes)
        self._add_codings(source, document.codings)
        self.add_notes(source, document.notes)

    def _add_codings(self, parent: Element, codings: Iterable[AppliedCode]) -> None:
        for applied in codings:
            coding = SubElement(parent, "Coding", self._by(applied.coder), guid=next(self.guids))
            if applied.at:
                coding.set("creationDateTime", applied.at.astimezone(UTC).isoformat()[:19] + "Z")
            SubElement(coding, "CodeRef", targetGUID=self.codes[applied.path])

    def add_notes(self, parent: Element, notes: Iterable[Note]) -> None:
        for note in notes:
            element = self._add_text(self.notes, "Note", note.text[:40], note.text)
            element.attrib.update(self._by(note.author))
            SubElement(parent, "NoteRef", targetGUID=element.attrib["guid"])
