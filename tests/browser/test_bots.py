from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect
from scipy import stats

from benchmarks.samples import made_up_claims
from markets.questions import attach_paper
from studies.jobs import run_waiting_jobs
from tests.building import make_questions, make_study, owner_of
from tests.papers import make_pdf


def test_a_manager_trains_bots_and_reads_their_card(live_server, visitor, look):
    study = make_study()
    page = visitor(live_server.url, owner_of(study))
    page.goto(f"{live_server.url}/studies/{study.pk}/bots/")
    page.get_by_role("link", name="Train bots").click()
    file = {"name": "claims.csv", "mimeType": "text/csv", "buffer": made_up_claims(60, seed=1)}
    page.get_by_label("Table").set_input_files(file)
    expect(page.get_by_text("60 claims have an outcome to train on.")).to_be_visible()
    page.get_by_role("button", name="Import").click()
    page.get_by_role("button", name="Train").click()
    expect(page.get_by_text("Waiting to start")).to_be_visible()
    run_waiting_jobs()
    expect(page.get_by_role("row", name="Logistic regression").first).to_be_visible()
    look(page, "bots-card")
    assert study.populations.get().claims == 60


def test_a_manager_picks_the_claims_own_test_from_its_paper(live_server, visitor, look):
    study = make_study()
    [claim] = make_questions(study, 1)
    paper = make_pdf(
        "\n".join(["The groups differed, t(48) = 2.50, p < .05.", *["Words fill the page."] * 30]), 0.2
    )
    attach_paper(claim, SimpleUploadedFile("paper.pdf", paper), by=None)
    page = visitor(live_server.url, owner_of(study))
    page.goto(f"{live_server.url}/studies/{study.pk}/questions/{claim.pk}/features/")
    page.get_by_role("button", name="Read").click()
    expect(page.get_by_text("Waiting to start")).to_be_visible()
    run_waiting_jobs()
    page.get_by_label("t(48)").check()
    page.get_by_role("button", name="Use this test").click()
    expect(page.locator(".facts")).to_contain_text(f"{2 * stats.t.sf(2.5, 48):.4g}")
    look(page, "claim-features")
