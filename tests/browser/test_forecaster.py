from django.urls import reverse
from playwright.sync_api import expect

from studies.jobs import run_waiting_jobs
from tests.botengine.forecaster.servers import KEY, local_server, scripted
from tests.building import make_event, make_questions, make_study, owner_of


def test_a_manager_sets_up_a_model_and_reads_its_forecast(live_server, visitor, look, settings):
    study = make_study()
    event = make_event(study, make_questions(study, 1))
    page = visitor(live_server.url, owner_of(study))
    with local_server(scripted()) as chat:
        settings.FORECASTER_PRIVATE_SERVERS = [chat.host]
        page.goto(f"{live_server.url}{event.get_absolute_url()}forecaster/")
        page.get_by_role("link", name="Set up a model").click()
        typed = {"Server's address": f"{chat.url}/v1", "Model": "test-model", "API key": KEY}
        for label, text in typed.items():
            page.get_by_label(label, exact=True).fill(text)
        page.get_by_label("million input tokens").fill("1")
        page.get_by_label("million output tokens").fill("2")
        look(page, "forecaster-model")
        page.get_by_role("button", name="Save").click()
        page.get_by_role("button", name="Forecast every question").click()
        expect(page.get_by_text("Waiting to start")).to_be_visible()
        run_waiting_jobs()
    expect(page.get_by_text("chance of yes")).to_contain_text("80%")
    expect(page.get_by_text("It is nearly built.").first).to_be_visible()
    look(page, "forecaster-forecast")
    page.goto(f"{live_server.url}{reverse('new_forecaster_trial', args=[study.pk])}")
    page.get_by_role("button", name="Choose the file").click()
    table = b"id,Asked,opens,closes,outcome,split\na,Will it?,2025-01-01,2025-02-01,1,test"
    page.get_by_label("Table").set_input_files({"name": "q.csv", "mimeType": "text/csv", "buffer": table})
    page.get_by_label("Asked").select_option("question")
    expect(page.get_by_text("Questions that will be forecast: 1.")).to_be_visible()
    look(page, "forecaster-backtest")
