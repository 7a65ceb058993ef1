from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from console.irb.packet import packet_html
from studies.access import current_user, staff_with
from studies.models import Role, Study
from studies.tables.download import file_download
from studies.tables.formats import FORMATS
from studies.trail import record


@staff_with(Role.MANAGER)
def packet(request: HttpRequest, study: Study) -> HttpResponse:
    return render(request, "console/irb/page.html", {"packet": packet_html(study)})


@staff_with(Role.MANAGER)
def download_packet(request: HttpRequest, study: Study) -> HttpResponse:
    from console.irb.word import as_word

    title = _("IRB packet: %s") % study.name
    record(study, current_user(request), "exported", what="IRB packet")
    return file_download(as_word(packet_html(study), title), title, "docx", FORMATS["docx"].content_type)
