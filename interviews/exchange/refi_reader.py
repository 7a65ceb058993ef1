"""Reading REFI-QDA projects (.qdpx) and codebooks (.qdc), more leniently than their schemas."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath
from urllib.parse import unquote
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from interviews.exchange.counting import Ruler, choose_counting
from interviews.exchange.project import (
    MAX_DEPTH,
    AppliedCode,
    Document,
    Note,
    Path,
    Project,
    ProjectCode,
    Selection,
    code_name,
    colour_of,
    moment_of,
    taguette_path,
)
from interviews.text.characters import clean, one_line
from studies.errors import Refused
from studies.limits import parse_xml, read_member
from studies.tables.reader import decode_text

_MARKS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")


def main_member(archive: ZipFile) -> str | None:
    """ATLAS.ti may name it after the project, and a project that was zipped again may be in a folder."""
    members = [
        m for m in archive.namelist() if m.lower().endswith(".qde") and not _file_name(m).startswith("._")
    ]
    return min(members, key=lambda member: (_file_name(member) != "project.qde", len(member)), default=None)


def read_refi(xml: bytes, name: str, archive: ZipFile | None = None) -> Project:
    root = parse_xml(xml.lstrip(), name)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag not in ("Project", "CodeBook"):
        raise Refused(f"{name} is XML, but not a REFI-QDA project or codebook.")
    return _Reader(root, name, archive).read()


def _file_name(path: str) -> str:
    return PurePosixPath(path.replace("\\", "/")).name.lower()


def _guid(element: Element, attribute: str = "guid") -> str:
    return element.get(attribute, "").strip("{} ").lower()


def _description(element: Element) -> str:
    return clean(element.findtext("Description") or "").strip()


class _Reader:
    def __init__(self, root: Element, name: str, archive: ZipFile | None) -> None:
        self.root, self.name, self.archive = root, name, archive
        self.origin = root.get("origin", "")
        self.project = Project(root.get("name", ""))
        self.members = {_file_name(member): member for member in archive.namelist()} if archive else {}
        self.users = {
            _guid(user): one_line(user.get("name") or user.get("id", "")) for user in root.iter("User")
        }
        self.paths: dict[str, Path] = {}
        self.notes = {
            _guid(note): Note(text, self._user(note))
            for note in root.iterfind("Notes/Note")
            if (text := clean(self._text(note) or "").strip() or _description(note))
        }
        self.unattached = set(self.notes)
        # NVivo ties an annotation to its passage with a link.
        self.links: dict[str, list[str]] = defaultdict(list)
        for link in root.iterfind("Links/Link"):
            ends = _guid(link, "originGUID"), _guid(link, "targetGUID")
            self.links[ends[0]].append(ends[1])
            self.links[ends[1]].append(ends[0])
            if not any(end in self.notes for end in ends):
                self.project.left_out["links between items"] += 1

    def read(self) -> Project:
        for parent in self.root.iter("CodeBook"):
            for code in (*parent.iterfind("Codes/Code"), *parent.iterfind("Code")):
                self._read_code(code, ())
        sources = list(self._sources())
        probes = [(raw, [each[:3] for each in found]) for _, _, raw, found in sources]
        counting = choose_counting(self.origin, probes)
        for source, holder, raw, found in sources:
            self.project.documents.append(self._document(source, holder, raw, found, Ruler(raw, counting)))
        self.project.notes = [note for guid, note in self.notes.items() if guid in self.unattached]
        for path, what in (
            ("Cases/Case", "cases"),
            ("Variables/Variable", "variables"),
            ("Sets/Set", "sets"),
        ):
            self.project.left_out[what] += len(self.root.findall(path))
        self.project.left_out = +self.project.left_out
        return self.project

    def _read_code(self, element: Element, parent: Path) -> None:
        name = code_name(element.get("name", "")) or "Unnamed"
        if len(parent) >= MAX_DEPTH:
            raise Refused(f"{self.name} nests codes more than {MAX_DEPTH} deep.")
        path = taguette_path(name) if self.origin.startswith("Taguette") else (*parent, name)
        colour = colour_of(element.get("color", ""))
        code = self.project.add_code(ProjectCode(name, path, _description(element), colour))
        code.notes += self._notes(element)
        self.paths[_guid(element)] = path
        for child in element.iterfind("Code"):
            self._read_code(child, path)

    def _user(self, element: Element) -> str:
        return self.users.get(_guid(element, "creatingUser"), "")

    def _text(self, element: Element) -> str | None:
        """As it is in the file: with its line ends, and any byte-order mark."""
        path = element.get("plainTextPath", "")
        member = self.members.get(_file_name(path)) or self.members.get(_file_name(unquote(path)))
        if not (self.archive and path and member):
            return element.findtext("PlainTextContent")
        data = read_member(self.archive, member, self.name)
        text = decode_text(data, f"{self.name}: {member}").removeprefix("\ufeff")
        return "\ufeff" + text if data.startswith(_MARKS) else text

    def _sources(self) -> Iterator[tuple[Element, Element, str, list[tuple[int, int, str, Element]]]]:
        """Each source that has text: the element that holds the text, the text, and its selections."""
        for source in self.root.iterfind("Sources/*"):
            inner = [
                each for each in source if each.tag in ("Representation", "Transcript", "TextDescription")
            ]
            holders = [source] if source.tag == "TextSource" else inner
            for tag in ("PictureSelection", "AudioSelection", "VideoSelection"):
                self.project.left_out["selections in pictures, sound or video"] += len(source.findall(tag))
            if not holders:
                self.project.left_out["sources with no text"] += 1
            for holder in holders:
                if (raw := self._text(holder)) is None:
                    lost = f'"{source.get("name", "")}", whose text is not in the file, and its selections'
                    self.project.left_out[lost] += max(1, len(holder.findall("PlainTextSelection")))
                elif clean(raw).strip():
                    yield source, holder, raw, list(self._positions(holder))
                else:
                    self.project.left_out["sources with no text"] += 1

    def _positions(self, holder: Element) -> Iterator[tuple[int, int, str, Element]]:
        points = {_guid(point): point.get("position") for point in holder.iterfind("SyncPoint")}
        for each in holder:
            if each.tag == "PlainTextSelection":
                ends = each.get("startPosition"), each.get("endPosition")
            elif each.tag == "TranscriptSelection":
                ends = points.get(_guid(each, "fromSyncPoint")), points.get(_guid(each, "toSyncPoint"))
            else:
                continue
            try:
                start, end = sorted(int(end or "") for end in ends)
            except ValueError:
                self.project.left_out["selections with no position"] += 1
            else:
                yield start, end, each.get("name", ""), each

    def _document(
        self,
        source: Element,
        holder: Element,
        raw: str,
        found: list[tuple[int, int, str, Element]],
        ruler: Ruler,
    ) -> Document:
        name = one_line(source.get("name") or holder.get("name", "")) or "Untitled"
        document = Document(name, clean(raw))
        for element in dict.fromkeys((source, holder)):
            document.codings += self._codings(element)
            document.notes += self._remarks(element)
        spans = [(ruler.offset(a), min(ruler.offset(b), len(document.text)), each) for a, b, _, each in found]
        twins = {_guid(each) for _, _, each in spans}
        for area in source.iterfind("PDFSelection"):
            # It is a rectangle on a page, so it can be placed only by its own copy of the words.
            copy = area.find("Representation")
            words = clean(self._text(copy) or "").strip() if copy is not None else ""
            if _guid(area) in twins:
                continue
            if words and document.text.count(words) == 1:
                spans.append((document.text.index(words), document.text.index(words) + len(words), area))
            else:
                self.project.left_out["areas on the pages of PDFs"] += 1
        selections: dict[tuple[int, int], Selection] = {}
        for start, end, element in spans:
            if start >= end:
                self.project.left_out["selections that are empty or outside their text"] += 1
                continue
            # MAXQDA writes a passage once for each of its codes.
            selection = selections.setdefault((start, end), Selection(start, end))
            selection.codings += self._codings(element)
            selection.notes += self._remarks(element)
        document.selections = list(selections.values())
        return document

    def _codings(self, element: Element) -> Iterator[AppliedCode]:
        for coding in element.iterfind("Coding"):
            for reference in coding.iterfind("CodeRef"):
                if path := self.paths.get(_guid(reference, "targetGUID")):
                    at = moment_of(coding.get("creationDateTime") or element.get("creationDateTime"))
                    yield AppliedCode(path, self._user(coding) or self._user(element), at)
                else:
                    self.project.left_out["codings whose code is not in the codebook"] += 1

    def _notes(self, element: Element) -> list[Note]:
        references = (*element.iterfind("NoteRef"), *element.iterfind("Coding/NoteRef"))
        guids = [*(_guid(each, "targetGUID") for each in references), *self.links.get(_guid(element), ())]
        self.unattached.difference_update(guids)
        return [self.notes[guid] for guid in dict.fromkeys(guids) if guid in self.notes]

    def _remarks(self, element: Element) -> list[Note]:
        comment = _description(element)
        return [Note(comment, self._user(element))] * bool(comment) + self._notes(element)
