"""Storing a project that was read from a file. Importing it again adds only what is new."""

import io
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field

from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from interviews.codebook import code_tree, next_colour
from interviews.coding import coder_for
from interviews.exchange.project import Document, Note, Path, Project, ProjectCode, Selection
from interviews.exchange.reading import read_project
from interviews.models import Code, Coder, Coding, Memo, ProjectImport, Transcript
from interviews.rewriting import add_excerpts, lock_transcript, save_indexed
from interviews.speakers import add_speakers
from interviews.text.cues import MAX_CHARACTERS
from interviews.text.turns import labels_in
from studies.errors import Refused
from studies.models import Job, Study, User
from studies.progress import Progress, ignore_progress
from studies.staffing import lock_study
from studies.tokens import hash_token
from studies.trail import record


@dataclass
class Tally:
    codes: int = 0
    documents: int = 0
    excerpts: int = 0
    left_out: dict[str, int] = field(default_factory=dict)


@transaction.atomic
def import_codes(study: Study, project: Project) -> tuple[dict[Path, Code], int]:
    """Every code by its path, and how many are new. A code that is there keeps its definition and colour."""
    lock_study(study)
    codes = {branch.path: branch.code for branch in code_tree(study).values()}
    added, defined = defaultdict(list), []
    for path in dict.fromkeys(full[:depth] for full in project.codes for depth in range(1, len(full) + 1)):
        given = project.codes.get(path) or ProjectCode(path[-1], path)
        if path not in codes:
            colour = given.colour or next_colour(len(codes))
            codes[path] = Code(study=study, parent=codes.get(path[:-1]), name=path[-1], colour=colour)
            codes[path].definition = given.definition
            added[len(path)].append(codes[path])
        elif given.definition and not codes[path].definition:
            codes[path].definition = given.definition
            defined.append(codes[path])
    for depth in sorted(added):
        Code.objects.bulk_create(added[depth])
    Code.objects.bulk_update(defined, ["definition"])
    return codes, sum(map(len, added.values()))


def import_project(
    study: Study,
    project: Project,
    by: User | None,
    has_no_names: bool = False,
    progress: Progress = ignore_progress,
) -> Tally:
    """Unless it `has_no_names`, its documents and memos wait for a review before any coder sees them."""
    for document in project.documents:
        if len(document.text) > MAX_CHARACTERS:
            cause = _("A document has more than %s characters. Nothing was imported.")
            raise Refused(cause % f"{MAX_CHARACTERS:,}")
    codes, new_codes = import_codes(study, project)
    importer = _Importer(study, codes, by, has_no_names, Tally(new_codes, left_out=dict(project.left_out)))
    for done, document in enumerate(project.documents, 1):
        importer.add_document(document)
        progress(done / len(project.documents))
    with transaction.atomic():
        for path, code in project.codes.items():
            importer.add_memos(code.notes, code=codes[path], is_held=not has_no_names)
        importer.add_memos(project.notes, is_held=not has_no_names)
        tally = importer.tally
        record(study, by, "coding imported", documents=tally.documents, skipped_review=has_no_names)
    return tally


class _Importer:
    def __init__(
        self, study: Study, codes: dict[Path, Code], by: User | None, has_no_names: bool, tally: Tally
    ) -> None:
        self.study, self.codes, self.has_no_names, self.tally = study, codes, has_no_names, tally
        self.coders = {coder.name: coder for coder in study.coders.all()}
        if by:
            self.coders[""] = coder_for(study, by)
        self.memos: set[tuple[object, ...]] = set(
            Memo.objects.filter(author__study=study).values_list("transcript", "excerpt", "code", "text")
        )

    def coder(self, name: str) -> Coder:
        if name not in self.coders:
            name_kept = name[:254] or _("Imported")
            self.coders[name] = Coder.objects.get_or_create(study=self.study, user=None, name=name_kept)[0]
        return self.coders[name]

    def add_memos(
        self,
        notes: Iterable[Note],
        transcript: Transcript | None = None,
        excerpt_id: int | None = None,
        code: Code | None = None,
        is_held: bool = False,
    ) -> None:
        for note in notes:
            if (
                key := (transcript and transcript.pk, excerpt_id, code and code.pk, note.text)
            ) not in self.memos:
                self.memos.add(key)
                place = {"transcript": transcript, "excerpt_id": excerpt_id, "code": code}
                Memo.objects.create(author=self.coder(note.author), text=note.text, is_held=is_held, **place)

    def _transcript_for(self, document: Document) -> Transcript:
        name, fingerprint = document.name[:200], hash_token(f"{document.name}\n{document.text}")
        twins = self.study.transcripts.filter(Q(fingerprint=fingerprint) | Q(name=name, text=document.text))
        if transcript := twins.first():
            lock_transcript(transcript)
            return transcript
        transcript = self.study.transcripts.create(
            name=name,
            fingerprint=fingerprint,
            is_released=self.has_no_names,
            text=document.text,
        )
        add_speakers(transcript, labels_in(document.text), None)
        save_indexed(transcript)
        self.tally.documents += 1
        return transcript

    @transaction.atomic
    def add_document(self, document: Document) -> None:
        lock_study(self.study)
        transcript = self._transcript_for(document)
        if transcript.text != document.text:
            what = _("documents that came in before and have since been changed here")
            self.tally.left_out[what] = self.tally.left_out.get(what, 0) + 1
            return
        whole = [Selection(0, len(document.text), document.codings)] if document.codings else []
        selections = document.selections + whole
        excerpts = {
            (start, end): pk for pk, start, end in transcript.excerpts.values_list("pk", "start", "end")
        }
        new = add_excerpts(transcript, sorted({(x.start, x.end) for x in selections} - set(excerpts)))
        excerpts |= {(excerpt.start, excerpt.end): excerpt.pk for excerpt in new}
        self.tally.excerpts += len(new)
        now = timezone.now()
        codings = [
            Coding(
                excerpt_id=excerpts[each.start, each.end],
                code=self.codes[applied.path],
                coder=self.coder(applied.coder),
                created_at=applied.at or now,
            )
            for each in selections
            for applied in each.codings
        ]
        Coding.objects.bulk_create(codings, ignore_conflicts=True)
        # Coders may already be reading this transcript, so its new memos cannot wait for its review.
        is_held = transcript.is_released and not self.has_no_names
        for each in selections:
            self.add_memos(each.notes, transcript, excerpts[each.start, each.end], is_held=is_held)
        self.add_memos(document.notes, transcript, is_held=is_held)


def import_upload(job: Job, upload_id: int, suffix: str, project_name: str, has_no_names: bool) -> str:
    """A slow job. It is told only how the file's name ends, as a name can identify someone."""
    upload = ProjectImport.objects.filter(pk=upload_id).first()
    if upload is None or not (upload.file or upload.tally):
        raise Refused(_("The file is no longer here. Upload it again."))
    if upload.file:
        try:
            with upload.file.open("rb") as file:
                # Closed before the slow part: Windows cannot erase a file that is open.
                content = io.BytesIO(file.read())
            project = read_project(content, _("upload") + suffix, project_name)
            upload.tally = asdict(import_project(upload.study, project, upload.by, has_no_names, job.report))
        finally:
            upload.file.delete()
    return reverse("coding_exchange", args=[upload.study_id])
