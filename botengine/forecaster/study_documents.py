"""Adding to a study's own dated documents."""

import secrets
from collections.abc import Sequence
from datetime import date
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from botengine.forecaster.calling import digest
from botengine.forecaster.library import MAX_DOCUMENTS
from botengine.forecaster.models import Document
from botengine.forecaster.replies import storable
from botengine.forecaster.sources.article import Article
from studies.errors import Refused
from studies.jobs import start_job
from studies.limits import MB
from studies.models import Job, Study, User
from studies.tables.reader import decode_text
from studies.trail import record

MAX_FILE_BYTES = 50 * MB
SUFFIXES = (".pdf", ".txt", ".md")


@transaction.atomic
def add_documents(study: Study, articles: Sequence[Article], by: User | None) -> int:
    """How many were new."""
    known = set(study.forecaster_documents.values_list("fingerprint", flat=True))
    new = {key: each for each in articles if (key := digest([each.published, each.text])) not in known}
    if len(known) + len(new) > MAX_DOCUMENTS:
        raise Refused(_("A study may hold %d documents.") % MAX_DOCUMENTS)
    Document.objects.bulk_create(
        Document(study=study, fingerprint=key, title=a.title, published=a.published, url=a.url, text=a.text)
        for key, a in new.items()
    )
    record(study, by, "model documents added", count=len(new))
    return len(new)


def start_adding_file(study: Study, by: User, file: Any, title: str, published: date) -> Job:
    if not file.name.lower().endswith(SUFFIXES):
        raise Refused(_("Save %s as a PDF or as plain text first.") % file.name)
    if file.size > MAX_FILE_BYTES:
        raise Refused(_("%s is larger than 50 MB.") % file.name)
    path = default_storage.save(f"forecaster/{study.pk}/{secrets.token_hex(16)}", file)
    facts = {"name": file.name, "heading": title or file.name, "published": str(published)}
    return start_job(add_file, _("Reading the document"), study, by, path=path, **facts)


def add_file(job: Job, path: str, name: str, heading: str, published: str) -> str:
    """Only the text is kept."""
    from botengine.features.paper_text import read_pdf

    assert job.study
    if default_storage.exists(path):
        try:
            with default_storage.open(path) as file:
                text = (
                    read_pdf(file, name).text
                    if name.lower().endswith(".pdf")
                    else decode_text(file.read(), name)
                )
            if not (text := storable(text).strip()):
                raise Refused(_("%s has no text.") % name)
            add_documents(job.study, [Article("documents", heading, published, text)], job.started_by)
        finally:
            default_storage.delete(path)
    return reverse("forecaster_documents", args=[job.study.pk])
