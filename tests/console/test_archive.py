import csv
import hashlib
import io
import json
import os
import re
import secrets
import zipfile

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone

from console.archive import package, storage, writing
from console.archive.replaying import replay_archive
from console.archive.selecting import Choices
from console.archive.writing import write_archive
from console.demo_claims import DEMO_CLAIMS
from console.rehearsal import rehearse
from markets.lifecycle import close_event, open_event
from markets.models import Trade
from markets.resolving import resolve
from markets.standing.placing import set_standing_order
from participants.models import Identity
from participants.withdrawal import withdraw
from studies.errors import Refused
from studies.exporting import erasers, export_tables
from studies.jobs import run_waiting_jobs
from studies.models import Job, Role
from tests.building import (
    client_for,
    make_event,
    make_open_event,
    make_seat,
    make_staff,
    make_study,
    market_of,
    order,
    tick,
    wallet_of,
)
from tests.finished_study import BOT_KINDS, finished_study
from tests.interviews.building import code_words, make_code, make_transcript
from tests.questions import make_number_question, make_question

MARKERS = {"name": "Zebedee Marker", "email": "zm@marker.example", "prolific_id": "5f3a9c0e1b2d4f6a8c0e2b4d"}
MARKER_IP = "203.0.113.77"


@pytest.fixture
def done(db, settings):
    settings.AUTOMATED_TRADERS = BOT_KINDS
    return finished_study(name="=Pilot")


@pytest.fixture
def archive(tmp_path, monkeypatch):
    """Makes an archive without its figures, and with the people's order reversed in place of shuffled."""
    monkeypatch.setattr(writing, "paper_files", lambda record: [])
    monkeypatch.setattr(secrets.SystemRandom, "shuffle", lambda self, people: people.reverse())

    def make(study, **choices):
        write_archive(study, tmp_path / "a.zip", Choices(**choices), by=None)
        with zipfile.ZipFile(tmp_path / "a.zip") as file:
            return {name: file.read(name).decode() for name in file.namelist()}

    return make


def rows(files, name):
    return list(csv.DictReader(io.StringIO(files[f"data/{name}.csv"], newline="")))


def test_the_default_archive_is_whole_de_identified_and_replays(
    done, archive, tmp_path, django_assert_num_queries
):
    Identity.objects.filter(participant=done.ann).update(**MARKERS, payment_address="pay@marker.example")
    client_for(done.ann.user).get(done.event.join_url, REMOTE_ADDR=MARKER_IP, follow=True)
    files = archive(done.study)
    everything = "".join(files.values())
    for secret in (
        *MARKERS.values(),
        "marker.example",
        MARKER_IP,
        done.ann.user.email,
        "Ann's own",
        "Bo's own",
    ):
        assert secret not in everything

    listed = {each["path"]: each for each in json.loads(files["datapackage.json"])["resources"]}
    assert set(listed) == set(files) - {"datapackage.json"}
    assert {f"data/{table.name}.csv" for table in export_tables()} <= set(listed)
    assert listed["data/trades.csv"]["rows"] == Trade.objects.count() == len(rows(files, "trades"))
    assert (
        listed["codebook.csv"]["hash"]
        == f"sha256:{hashlib.sha256(files['codebook.csv'].encode()).hexdigest()}"
    )
    assert "trades.csv,cost_micros,integer," in files["codebook.csv"]

    times = re.findall(r"\d{4}-\d\d-\d\d[T ]\d\d:[^,\"\n]*", everything)
    assert len(times) > 10
    assert all(re.fullmatch(r"[\d-]{10}T[\d:]{8}(\.\d+)?[+-]\d\d:\d\d", each) for each in times)
    assert rows(files, "events")[0]["name"] == "'=Pilot"

    # Ann joined first, and is now 2. Bo declined sharing, so only his trading is here.
    assert [row["participant"] for row in rows(files, "seats")] == ["1", "2"]
    wallets = [(int(row["wallet"]), int(row["participant"] or 0)) for row in rows(files, "wallets")]
    assert wallets == list(enumerate(sorted(person for _, person in wallets), 1))
    assert {dict(wallets)[int(row["wallet"])] for row in rows(files, "orders")[:3]} == {2}
    assert not {"signed_at", "arrived_at", "assignment_number"} & set(re.split(",|\n", files["codebook.csv"]))
    for name in ("survey_answers", "stated_probabilities"):
        assert {row["participant"] for row in rows(files, name)} == {"2"}

    with django_assert_num_queries(0):
        report = replay_archive(tmp_path / "a.zip")
    assert (report.markets, report.markets_with_bots_rerun, report.trades, report.draws) == (12, 8, 11, 1)
    assert report.tables == sum(name.startswith("results/") for name in files) > 40


def test_free_text_is_only_that_of_people_who_agreed_and_stays_text(done, archive):
    for for_team, number in ((False, 2), (True, 1)):
        files = archive(done.study, with_free_text=True, for_team=for_team)
        words = {row["text"] for row in rows(files, "survey_answers") if row["question"] == "strategy"}
        assert words - {""} == {f"'=Ann's own words, as Participant {number}"}
        assert "Bo's own" not in "".join(files.values())
    assert rows(files, "seats")[0]["arrived_at"]
    page = reverse("study_results_table", args=[done.study.pk, "believers", "csv"])
    shown = client_for(make_staff(done.study, Role.ANALYST)).get(page).content.decode("utf-8-sig")
    assert files["results/believers.csv"] == shown


def test_arms_standing_orders_early_closes_and_transcripts_replay(db, archive, tmp_path):
    study = make_study(currency="JPY")
    questions = [make_question(study), make_number_question(study, 1, 100, scale="log"), make_question(study)]
    event, seats = make_open_event(
        study=study, questions=questions, has_humans_arm=True, allows_standing_orders=True
    )
    for seat in seats:
        terms = {"key": "s", "contract": "yes", "probability": 0.9, "budget_micros": 5_000_000}
        set_standing_order(seat, {"market": market_of(seat).pk, **terms})
        order(seat, contract="3-9", position=1)
        words = f"I am number {seat.participant.number}"
        transcript = make_transcript(study, seat.participant, f"Interviewer: Well?\n\nPat Doe: {words}")
        code_words(transcript, words, make_code(study, words[-1]))
    tick(event, 4)
    order(seats[0], "sell", contract="4-5", position=1)
    resolve(questions[0], 1, by=None)
    tick(event, 4)
    close_event(event, by=None)
    resolve(questions[1], 5, by=None)
    resolve(questions[2], None, by=None)
    assert "I am number" not in "".join(archive(study).values())
    files = archive(study, with_free_text=True)
    quotes = [tuple(row.values()) for row in rows(files, "quotes")]
    assert quotes == [("1", "1", "I am number 2"), ("2", "2", "I am number 1")]
    assert [row["transcript"] for row in rows(files, "transcripts")] == ["1", "2"]
    assert [row["status"] for row in rows(files, "questions")] == ["resolved", "resolved", "annulled"]
    assert "Hybrid,Humans only,1,0" in files["results/comparisons.csv"]
    assert replay_archive(tmp_path / "a.zip").trades == Trade.objects.count() == 11


def test_no_secret_seed_or_outcome_gets_out_early(db, archive, tmp_path):
    closed, [seat, _] = make_open_event()
    order(seat)
    tick(closed)
    close_event(closed, by=None)
    reused, embargoed = closed.questions
    running = make_event(closed.study, [reused], bots_share=0.5)
    trader = make_seat(running)
    open_event(running, by=None)
    order(trader)
    tick(running)
    resolve(reused, 1, by=None)
    resolve(embargoed, 1, by=None, reveal_at=timezone.now() + timezone.timedelta(days=1))
    files = archive(closed.study, for_team=True)
    for secret in (closed.draw_secret, running.draw_secret, str(running.seed), str(running.seed * 2**16)):
        assert secret not in "".join(files.values())
    assert [(row["status"], row["outcome"]) for row in rows(files, "questions")] == [("unresolved", "")] * 2
    assert "results/scores.csv" not in files and "Replicated" not in files["results/closing-prices.csv"]
    assert [len(rows(files, name)) for name in ("events", "orders", "trades", "wallets")] == [1, 1, 1, 4]
    assert replay_archive(tmp_path / "a.zip").trades == 1


def test_a_failure_half_way_through_100000_trades_leaves_no_file(db, archive, tmp_path, monkeypatch):
    event, [seat] = make_open_event(traders=1)
    close_event(event, by=None)
    wallet, now, chunks = wallet_of(seat), timezone.now(), package._csv_chunks

    def failing(fields, table_rows):
        if fields[-1].name == "level":
            table_rows = (
                (1, n, 1, now, wallet.pk, *[None] * 3, False, "1", 1, 5, 0.5) for n in range(100_000)
            )
        written = 0
        for count, data in chunks(fields, table_rows):
            if (written := written + count) > 50_000:
                assert [path.suffix for path in tmp_path.iterdir()] == [".partial"]
                raise OSError(28, "No space left on device")
            yield count, data

    monkeypatch.setattr(package, "_csv_chunks", failing)
    with pytest.raises(CommandError, match="No space left"):
        call_command("archive", event.study_id, "--out", tmp_path / "a.zip")
    assert not list(tmp_path.iterdir())
    assert not event.study.audit_trail.filter(action="exported").exists()


def test_the_commands_rerun_the_real_bots_and_find_any_change(db, tmp_path):
    study = rehearse(DEMO_CLAIMS[:1], traders=3, ticks=60, seed=1).study
    path, out = tmp_path / "a.zip", io.StringIO()
    call_command("archive", study.pk, "--out", path, stdout=io.StringIO())
    call_command("replay", path, "--json", stdout=out)
    assert json.loads(out.getvalue())["markets_with_bots_rerun"] == 2
    with zipfile.ZipFile(path) as file:
        files = {name: file.read(name) for name in file.namelist()}
    assert {"results/tables.docx", "figures/reliability.pdf"} <= set(files)
    assert any(name.startswith("populations/") for name in files)

    def replay_changed(member, pattern, new, rehash=True):
        changed = files | {member: re.sub(pattern, new, files[member], count=1)}
        if rehash:
            old_hash, new_hash = (
                hashlib.sha256(each[member]).hexdigest().encode() for each in (files, changed)
            )
            changed["datapackage.json"] = changed["datapackage.json"].replace(old_hash, new_hash)
        with zipfile.ZipFile(tmp_path / "b.zip", "w") as file:
            for name, content in changed.items():
                file.writestr(f"folder/{name}", content)
        with pytest.raises(Refused) as refusal:
            replay_archive(tmp_path / "b.zip")
        return str(refusal.value)

    cost = rb",\d+(,0\.\d+\n)"
    assert "trades.csv has changed" in replay_changed("data/trades.csv", cost, rb",7\1", rehash=False)
    assert "trade 1 cost 7 millionths" in replay_changed("data/trades.csv", cost, rb",7\1")
    assert "is damaged" in replay_changed("data/trades.csv", cost, rb",x\1")
    assert "pay.csv, row 2, column 2" in replay_changed("results/pay.csv", b",3,", b",4,")
    assert "archive version 2" in replay_changed("datapackage.json", b'_version": 1', b'_version": 2', False)


def test_in_the_browser_it_is_audited_checked_and_not_kept(db, archive):
    event, [seat] = make_open_event(traders=1)
    study, analyst = event.study, make_staff(event.study, Role.ANALYST)
    client, url = client_for(analyst), reverse("archive", args=[event.study_id])

    def make():
        client.post(url)
        run_waiting_jobs()
        return study.jobs.latest("pk")

    job = make()
    client.post(f"{url}{job.pk}/replay/")
    run_waiting_jobs()
    assert "Replays exactly" in client.get(url).text
    assert b"".join(client.get(f"{url}{job.pk}/").streaming_content).startswith(b"PK")
    assert study.audit_trail.filter(action="exported", actor=analyst).count() == 2
    other = make_study()
    stranger = client_for(make_staff(other, Role.ANALYST))
    assert stranger.get(reverse("download_archive", args=[other.pk, job.pk])).status_code == 404

    os.utime(storage.archive_path(job), (0, 0))
    assert client.get(f"{url}{job.pk}/").status_code == 404
    job = make()
    for erase in erasers():
        erase(seat.participant)
    assert not storage.archive_path(job).exists()


def test_an_erasure_during_the_making_of_an_archive_stops_it(done, archive, tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "paper_files", lambda record: withdraw(done.ann, erase=True) or [])
    with pytest.raises(Refused, match="erased while"):
        archive(done.study)
    assert not list(tmp_path.glob("a.zip*"))


def test_an_archive_that_windows_will_not_delete_is_withdrawn_and_deleted_later(
    settings, tmp_path, monkeypatch
):
    def in_use(path):
        raise PermissionError

    settings.DATA_FOLDER = tmp_path
    path = storage.archive_path(Job(pk=1, study_id=1))
    path.parent.mkdir(parents=True)
    path.touch()
    assert storage.is_kept(path)
    with monkeypatch.context() as windows:
        windows.setattr(type(path), "unlink", in_use)
        storage.delete_archives(1)
    assert path.exists() and not storage.is_kept(path)
    storage.delete_expired()
    assert not path.exists()
