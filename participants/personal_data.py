"""Everything that a study holds about one person, for that person."""

import io
import zipfile

from django.utils.text import slugify
from django.utils.translation import gettext as _

from participants.consent import signed_copy
from participants.models import Participant
from participants.receipts import receipt, with_items
from studies.declarations import declared
from studies.exporting import export_tables
from studies.tables.formats import FORMATS, Sheet


def personal_archive(participant: Participant) -> bytes:
    """A zip of their rows of every declared table, their signed forms and their receipts."""
    study, file = participant.study, io.BytesIO()
    guide = [_("The data of %(who)s in “%(study)s”.") % {"who": participant, "study": study.name}]
    withheld = {name for find in declared("exports", "WITHHELD_COLUMNS") for name in find(participant)}
    if withheld:
        guide.append(_("Left out until you have finished your event: %s.") % ", ".join(sorted(withheld)))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for table in export_tables():
            if not table.participant_lookup:
                continue
            columns = [column for column in table.columns if column.name not in withheld]
            if rows := list(table.rows(study, columns, **{table.participant_lookup: participant.pk})):
                sheet = Sheet(table.name, [column.name for column in columns], rows)
                archive.writestr(f"{table.name}.csv", FORMATS["csv"].write([sheet]))
                guide.append(f"\n{table.name}.csv: {table.description}")
                guide.extend(f"  {column.name}: {column.description}" for column in columns)
        documents = [each for find in declared("exports", "OWN_DOCUMENTS") for each in find(participant)]
        for number, (title, text) in enumerate(documents, 1):
            archive.writestr(f"{slugify(title)[:60]}-{number}.txt", text)
        for consent in participant.consents.all():
            archive.writestr(f"consent-version-{consent.form.version}.txt", signed_copy(consent))
        for payment in with_items(participant.payments.filter(batch__paid_at__isnull=False)):
            archive.writestr(f"receipt-{payment.payee.reference}.txt", receipt(payment))
        archive.writestr("README.txt", "\n".join(guide) + "\n")
    return file.getvalue()
