"""A study's coding as a project, for another tool."""

from collections import defaultdict

from interviews.codebook import code_tree
from interviews.exchange.project import AppliedCode, Document, Note, Project, ProjectCode, Selection
from interviews.models import Coding, Excerpt, Memo, Verdict
from interviews.permissions import shareable, unblinded_transcripts
from interviews.rewriting import without_turns_of
from interviews.text.edits import Rewrite
from studies.models import Study


def gather_codebook(study: Study) -> Project:
    project = Project(study.name)
    for branch in code_tree(study).values():
        code = branch.code
        project.codes[branch.path] = ProjectCode(code.name, branch.path, code.definition, code.colour)
    return project


def gather_project(study: Study, everyone: bool = False) -> Project:
    """Unless `everyone`, only the words of those who allow sharing, and no memo that could be about the rest."""
    project, tree = gather_codebook(study), code_tree(study)
    transcripts = unblinded_transcripts(study)
    allowed = set((study.interviewees.all() if everyone else shareable(study)).values_list("pk", flat=True))
    codings = defaultdict(list)
    standing = Coding.objects.filter(excerpt__transcript__in=transcripts).exclude(verdict=Verdict.DROPPED)
    for excerpt, code, coder, at in standing.order_by("pk").values_list(
        "excerpt", "code", "coder__name", "created_at"
    ):
        codings[excerpt].append(AppliedCode(tree[code].path, coder, at))
    notes = defaultdict(list)
    for memo in (
        Memo.objects.filter(author__study=study, is_held=False).select_related("author").order_by("pk")
    ):
        notes[memo.transcript_id, memo.excerpt_id, memo.code_id].append(Note(memo.text, memo.author.name))
    excerpts = defaultdict(list)
    spans = Excerpt.objects.filter(transcript__in=transcripts).order_by("start", "end")
    for transcript_id, pk, start, end in spans.values_list("transcript", "pk", "start", "end"):
        excerpts[transcript_id].append((pk, start, end))
    nobody_is_left_out = transcripts.count() == study.transcripts.count()
    for transcript in transcripts.defer("folded_text").prefetch_related("speakers").order_by("pk"):
        people = {speaker.interviewee_id for speaker in transcript.speakers.all() if speaker.interviewee_id}
        unwilling = people - allowed
        # Where nobody is marked as an interviewee, nobody is known to have agreed.
        if not everyone and not people & allowed:
            nobody_is_left_out = False
            continue
        nobody_is_left_out &= not unwilling
        cut = without_turns_of(transcript, unwilling) if unwilling else Rewrite(transcript.text, [])
        document = Document(
            transcript.name, cut.new, notes=[] if unwilling else notes[transcript.pk, None, None]
        )
        for pk, start, end in excerpts[transcript.pk]:
            if (span := cut.moved(start, end)) and (
                codings[pk] or notes[transcript.pk, pk, None] or not unwilling
            ):
                is_whole = span[1] - span[0] == end - start
                document.selections.append(
                    Selection(*span, codings[pk], notes[transcript.pk, pk, None] * is_whole)
                )
        project.documents.append(document)
    if everyone or nobody_is_left_out:
        project.notes = notes[None, None, None]
        for pk, branch in tree.items():
            project.codes[branch.path].notes = notes[None, None, pk]
    return project
