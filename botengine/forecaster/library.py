"""Reading a researcher's own dated documents."""

from django.utils.translation import gettext as _

from botengine.forecaster.sources.article import Article, web_address
from studies.errors import Refused
from studies.tables import cells
from studies.tables.reader import Table

MAX_DOCUMENTS = 20_000
REQUIRED = ("date", "text")
ALIASES = {
    **dict.fromkeys(["published", "published_at", "publication_date"], "date"),
    **dict.fromkeys(["body", "content", "abstract"], "text"),
    "headline": "title",
    "link": "url",
}


def documents_in(table: Table) -> list[Article]:
    if len(table.rows) > MAX_DOCUMENTS:
        raise Refused(
            _("%(name)s has more than %(most)d documents.") % {"name": table.name, "most": MAX_DOCUMENTS}
        )
    documents = []
    for row in table.rows:
        published = row.get("date", cells.day) or row.refuse(
            "the date is empty, and an undated text is never used"
        )
        text = row.text("text") or row.refuse("the text is empty")
        title = " ".join((row.text("title") or text[:80]).split())
        documents.append(Article("documents", title, str(published), text, web_address(row.text("url"))))
    return documents
