"""A small study that has run to its end, whose results can be worked out by hand."""

from types import SimpleNamespace

from markets.lifecycle import close_event, open_event
from markets.resolving import resolve
from markets.seating import arrive, join_event
from markets.settlement import draw_paying_market, settle_event
from participants.models import OptIn
from studies.money import UNIT
from surveys.ready_made import pilot_surveys
from surveys.scripting import answer_survey
from tests.building import make_event, make_participant, make_study, order, tick
from tests.questions import make_category_question, make_number_question, make_question

BOT_KINDS = {"simple": "tests.finished_study.SimpleKind"}


class SimpleBot:
    starting_cash = (10 * UNIT,)

    def __init__(self, habit):
        self.habit = habit

    def orders(self, tick, book, cash):
        if self.habit == "doubts" and tick == 10:
            yield 0, "0"
        if self.habit == "follows" and tick == 90 and book.price("1") > 0.5:
            yield 0, "1"


class SimpleKind:
    """On a question named "doubts" it buys one no; on "follows", one yes, but only after others have."""

    def enlist(self, event, question, seed):
        return {"habit": question.key} if question.is_yes_no else None

    def load(self, spec):
        return SimpleBot(spec["habit"])


def finished_study(name="Pilot"):
    """Ann buys three yes on "doubts" at tick 30 and one on "follows" at 60; Bo sells out of "quiet" again.

    Ann stated 0.8 for each, and Bo 0.4. Bo knew the result of "doubts", and declined sharing.
    """
    study = make_study()
    questions = [make_question(study, key=key) for key in ("doubts", "follows", "quiet", "-untraded")]
    questions += [make_number_question(study, key="may"), make_category_question(study, key="team")]
    before, after = pilot_surveys(study)
    event = make_event(
        study, questions, name=name, pre_instrument=before, post_instrument=after, min_trades=1
    )
    ann, bo = make_participant(study), make_participant(study, [OptIn.QUOTING])
    seats = []
    for person, belief in ((ann, 0.8), (bo, 0.4)):
        seats.append(join_event(event, person))
        answer_survey(event.pre_survey, person, {("probability", each.key): belief for each in questions})
        arrive(seats[-1])
    open_event(event, by=None)
    tick(event, 29)
    for _ in range(3):
        order(seats[0])
    order(seats[0], contract="11-13", position=4)
    order(seats[0], contract="1", position=5)
    tick(event, 30)
    order(seats[0], position=1)
    order(seats[1], position=2)
    tick(event)
    order(seats[1], "sell", position=2)
    tick(event, 40)
    assert event.has_ended
    for question, outcome in zip(questions, (1, 0, 1, 1, 12, 1), strict=True):
        resolve(question, outcome, by=None)
    answer_survey(event.post_survey, ann, {"strategy": "=Ann's own words, as Participant 1"})
    answer_survey(event.post_survey, bo, {"strategy": "Bo's own words", ("knew_result", "doubts"): "yes"})
    draw_paying_market(event, by=None)
    settle_event(event, by=None)
    return SimpleNamespace(study=study, event=event, questions=questions, ann=ann, bo=bo)


def run_again(study, questions, contract="no"):
    """A second event, closed after one person has bought one share on its first question."""
    event = make_event(study, questions, name="Again")
    seat = join_event(event, make_participant(study))
    arrive(seat)
    open_event(event, by=None)
    order(seat, contract=contract)
    tick(event, 20)
    close_event(event, by=None)
    return event
