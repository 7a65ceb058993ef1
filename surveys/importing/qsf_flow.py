"""A Qualtrics survey, read by following its flow."""

import re
from collections import Counter

from django.utils.translation import gettext as _

from studies.errors import Refused
from surveys.checking import MAX_QUESTIONS
from surveys.definition import End, Group, Node, SameBlock, SetField, Shuffle, Survey
from surveys.importing.loose import Json, count, identifier, is_set, line, mapping, objects, text, within
from surveys.importing.qsf_blocks import BlockReader, question_ids
from surveys.importing.qsf_logic import Translator, field_name
from surveys.importing.qsf_questions import QuestionReader
from surveys.importing.report import Imported, Report

_READ = {"BL", "FL", "SO", "SQ", "SCO"}
_BOOKKEEPING = {"STAT", "QC", "RS", "PROJ", "PL"}


def read_qsf(content: Json) -> Imported:
    return _QsfReader(objects(content["SurveyElements"])).read(
        line(within(content, "SurveyEntry").get("SurveyName"))
    )


class _QsfReader:
    def __init__(self, elements: list[Json]) -> None:
        self.elements, self.report = elements, Report()
        self.payloads = {
            identifier(within(each, "Payload").get("QuestionID") or each.get("PrimaryAttribute")): within(
                each, "Payload"
            )
            for each in elements
            if each.get("Element") == "SQ"
        }
        self.blocks = {
            identifier(block.get("ID")): block
            for payload in self._payloads("BL")
            for block in ([payload] if "BlockElements" in payload else objects(payload))
        }
        self.translator = Translator({}, self.report)
        self.reader = BlockReader(self.payloads, {}, self.translator)
        self.placed: set[str] = set()
        self.serial: Counter[str] = Counter()

    def _payloads(self, element: str) -> list[Json]:
        return [within(each, "Payload") for each in self.elements if each.get("Element") == element]

    def read(self, name: str) -> Imported:
        flows = self._payloads("FL")
        if not flows or not self.blocks:
            raise Refused(_("it has no survey flow or no blocks. Export it from Qualtrics again."))
        used = list(dict.fromkeys(self._blocks_in(flows[0])))
        self._read_questions(used)
        flow = [node for element in objects(flows[0].get("Flow")) for node in self._nodes(element)]
        options = next(iter(self._payloads("SO")), {})
        self._note_unused(used)
        self._note_settings(options)
        survey = Survey(flow=flow, allows_back=is_set(options.get("BackButton")))
        self._name_questions(survey)
        origins = {each.id: source for source, pieces in self.reader.pieces.items() for each in pieces[1:]}
        return Imported(name, survey, self.report.entries, origins)

    def _block_of(self, element: Json) -> str:
        key = identifier(element.get("ID"))
        is_block = element.get("Type") in ("Block", "Standard", "Default")
        return key if is_block and key in self.blocks and self.blocks[key].get("Type") != "Trash" else ""

    def _blocks_in(self, element: Json) -> list[str]:
        if key := self._block_of(element):
            return [key]
        return [key for child in objects(element.get("Flow")) for key in self._blocks_in(child)]

    def _read_questions(self, blocks: list[str]) -> None:
        ids = dict.fromkeys(key for block in blocks for key in question_ids(self.blocks[block]))
        if len(ids) > MAX_QUESTIONS:
            raise Refused(_("it has more than %d questions.") % MAX_QUESTIONS)
        for key in ids:
            if key not in self.payloads:
                self.report.note(key, _("A block lists this question, but the file does not hold it."))
                continue
            pieces = QuestionReader(key, self.payloads[key], self.translator.questions, self.report).read()
            self.reader.pieces[key] = pieces
            self.translator.questions.update({piece.id: piece for piece in pieces})

    def _unique(self, wanted: object) -> str:
        stem = identifier(wanted) or "FL"
        self.serial[stem] += 1
        return stem if self.serial[stem] == 1 else f"{stem}_{self.serial[stem]}x"

    def _nodes(self, element: Json) -> list[Node]:
        kind, key = text(element.get("Type")), self._unique(element.get("FlowID"))
        if block := self._block_of(element):
            if block not in self.placed:
                self.placed.add(block)
                return [self.reader.read(block, self.blocks[block])]
            self.report.note(
                block,
                _("This block is in the flow more than once. Anyone who meets it twice answers it once."),
            )
            return [SameBlock(type="same_block", id=key, block=block)]
        if kind == "EmbeddedData":
            return self._fields(key, element)
        if kind == "EndSurvey":
            self._note_ending(key, within(element, "Options"))
            return [End(type="end", id=key)]
        if kind not in ("Branch", "Group", "BlockRandomizer", "Randomizer"):
            self._note_other_step(key, kind, element)
            if not objects(element.get("Flow")):
                return []
        title = line(element.get("Description"))
        group = Group(type="group", id=key, title="" if title in ("New Branch", "Untitled Group") else title)
        children = [self._nodes(child) for child in objects(element.get("Flow"))]
        if kind.endswith("Randomizer"):
            # Each element is one ticket in the draw, however many parts it became.
            children = [
                nodes
                if len(nodes) == 1
                else [Group(type="group", id=self._unique(f"{key}_part"), flow=nodes)]
                for nodes in children
            ]
            pick = count(element.get("SubSet"))
            evenly = is_set(element.get("EvenPresentation"))
            group.shuffle = Shuffle(pick=pick, evenly=evenly) if 0 < pick < len(children) else Shuffle()
            if evenly and group.shuffle.pick is None and len(children) > 1:
                self.report.note(
                    key,
                    _("This randomiser shows all its parts; their order is drawn afresh for each person."),
                )
        if kind == "Branch":
            group.show_if = self.translator.logic(key, element.get("BranchLogic")) or []
            if not group.show_if:
                self.report.note(key, _("This branch has no condition, so nobody enters it."))
        group.flow = [node for nodes in children for node in nodes]
        return [group]

    def _fields(self, key: str, element: Json) -> list[Node]:
        nodes: list[Node] = []
        for each in objects(element.get("EmbeddedData")):
            name = field_name(each.get("Field"))
            if not name:
                continue
            if each.get("Type") == "Recipient" or "Value" not in each:
                reason = _(
                    "The field %s is empty: values from a link or a contact list could identify someone."
                )
                self.report.note(key, reason % name)
                continue
            value = self.translator.pipes(
                key, self.report.clean_html(key, text(each["Value"])), in_field=True
            )
            nodes.append(
                SetField(type="field", id=self._unique(f"{key}_field"), name=name, value=value, html=True)
            )
        return nodes

    def _note_other_step(self, key: str, kind: str, element: Json) -> None:
        if kind == "WebService":
            self.report.note(
                key, _("Web services are never called, so the fields that this one sets stay empty.")
            )
        elif kind in ("Block", "Standard", "Default"):
            self.report.note(key, _("The flow names a block that is not in the file, or is in the trash."))
        elif objects(element.get("Flow")):
            self.report.note(
                key, _("The step “%s” was left out. Everyone is shown what is inside it.") % line(kind)
            )
        else:
            self.report.note(
                key, _("The step “%s” was left out: there is nothing like it here.") % line(kind)
            )

    def _note_ending(self, key: str, options: Json) -> None:
        if options.get("SurveyTermination") == "Redirect":
            address = line(options.get("EOSRedirectURL"))
            self.report.note(key, _("The survey ends here, but nobody is redirected (to %s).") % address)
        elif options.get("SurveyTermination") == "DisplayMessage":
            self.report.note(key, _("Its closing message is in a Qualtrics library, and not in the file."))
        if any(is_set(options.get(name)) for name in ("ResponseFlag", "IgnoreResponse", "ScreenOutResponse")):
            self.report.note(
                key, _("A response that ends here is kept as finished, and is not flagged or discarded.")
            )

    def _note_unused(self, used: list[str]) -> None:
        seen = {key for block in used for key in question_ids(self.blocks[block])}
        homes = {key: block for block in self.blocks.values() for key in question_ids(block)}
        for key in self.payloads:
            if key in seen:
                continue
            if key not in homes:
                self.report.note(key, _("It is in no block, so Qualtrics did not show it either."))
            elif homes[key].get("Type") == "Trash":
                self.report.note(key, _("It is in the trash."))
            else:
                self.report.note(
                    key, _("Its block is not in the survey's flow, so Qualtrics did not show it either.")
                )

    def _note_settings(self, options: Json) -> None:
        self._note_ending("options", options)
        if options:
            self.report.note(
                "options", _("The theme, buttons, progress bar and rules of access are this product's own.")
            )
        for name in (
            "Header",
            "Footer",
            "CustomStyles",
            "ExternalCSS",
            "QuestionsPerPage",
            "Autoadvance",
            "PasswordProtection",
            "SurveyExpiration",
        ):
            if is_set(options.get(name)):
                self.report.note("options", _("Its setting “%s” was not carried over.") % name)
        if any(each.get("ScoringCategories") for each in self._payloads("SCO")):
            self.report.note("SCO", _("Its scoring was not carried over."))
        names = {
            "QO": _("a quota"),
            "QG": _("a group of quotas"),
            "NT": _("a note"),
            "TR": _("an e-mail trigger"),
        }
        for element in self.elements:
            kind = line(element.get("Element"))
            if kind not in _READ | _BOOKKEEPING and mapping(element.get("Payload")):
                self.report.note(kind or "?", _("An element was left out: %s.") % names.get(kind, kind))

    def _name_questions(self, survey: Survey) -> None:
        """Export tags become the names of columns. Qualtrics lets them repeat."""
        taken = {part.id for part in (*survey.nodes, *survey.questions)}
        for key, pieces in self.reader.pieces.items():
            tag = line(self.payloads[key].get("DataExportTag"))[:100]
            if not tag or tag == key:
                continue
            stem = re.sub(r"[{}<>%@]", "_", tag)
            for piece in pieces:
                name = stem + piece.id.removeprefix(key)
                piece.name = f"{name}_{key}" if name in taken else name
                if piece.name != tag + piece.id.removeprefix(key):
                    self.report.note(
                        key, _("Its export tag is used twice, or holds a reserved sign, so its name differs.")
                    )
                taken.add(piece.name)
