"""Sending a file or a table to the browser."""

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from studies.tables.formats import FORMATS, Sheet


def file_download(content: bytes | str, name: str, extension: str, content_type: str) -> HttpResponse:
    """`name` may be anything that a user typed."""
    filename = f"{slugify(name, allow_unicode=True)[:100] or 'download'}.{extension}"
    disposition = content_disposition_header(as_attachment=True, filename=filename)
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


def table_download(name: str, extension: str, *sheets: Sheet) -> HttpResponse:
    """The sheets as one file, in the format that `extension` names. Give CSV a single sheet."""
    if extension not in FORMATS:
        raise Http404
    chosen = FORMATS[extension]
    return file_download(chosen.write(sheets), name, extension, chosen.content_type)
