"""What a person can do on a page: enter answers, continue, or go back. A preview and a response share this."""

import time
from collections.abc import Collection

from surveys.definition import MAX_ANSWER_CHARACTERS, MAX_OPTIONS, Survey
from surveys.entries import Entered
from surveys.knowledge import Setting
from surveys.walking import Progress, Tallies, Walk


class Sitting:
    """One person's place in a survey. Each method changes `progress`, which the caller keeps."""

    def __init__(
        self, survey: Survey, setting: Setting, progress: Progress, tallies: Tallies | None = None
    ) -> None:
        self.survey, self.setting, self.progress, self._tallies = survey, setting, progress, tallies
        self.walk = self._walk()

    def _walk(self) -> Walk:
        return Walk(self.survey, self.setting, self.progress, time.time(), self._tallies)

    def is_on(self, page_key: str) -> bool:
        return self.walk.screen is not None and self.walk.screen.key == page_key

    def enter(self, entered: Entered) -> None:
        """Note what is on the page now, valid or not."""
        assert self.walk.screen is not None
        for asked in self.walk.screen.questions:
            for name in asked.entry_names:
                # Text past the limit is kept, up to a point, so that its writer can shorten it.
                texts = [text[: 5 * MAX_ANSWER_CHARACTERS] for text in entered.get(name, ())[:MAX_OPTIONS]]
                texts = [text.replace("\x00", "").replace("\r\n", "\n") for text in texts if text]
                self.progress.entered[name] = texts if asked.question.choices else texts[:1]
        self.walk = self._walk()
        self._forget_hidden()

    def advance(self, unseen: Collection[str] = ()) -> bool:
        """Finish the page, unless it has a fault or reveals a question that the person has not yet seen."""
        screen = self.walk.screen
        assert screen is not None
        if any(asked.errors or asked.key() in unseen for asked in screen.shown):
            return False
        for asked in screen.shown:
            self.progress.answers.update(asked.values)
        self.progress.done.append(screen.key)
        self._turn()
        return True

    @property
    def may_go_back(self) -> bool:
        return self.survey.allows_back and bool(self.progress.done)

    def go_back(self) -> None:
        if self.may_go_back:
            self.progress.done.pop()
            self._turn()

    def _turn(self) -> None:
        self.progress.opened_at = time.time()
        self.walk = self._walk()
        self.progress.answers = dict(self.walk.answers)
        self._forget_hidden()

    def _forget_hidden(self) -> None:
        screen = self.walk.screen
        hidden = (
            self.walk.passed_over | {each.key() for each in screen.questions if not each.is_shown}
            if screen
            else set()
        )
        self.progress.entered = {
            name: texts
            for name, texts in self.progress.entered.items()
            if screen and texts and _question_key(name) not in hidden
        }


def _question_key(entry_name: str) -> str:
    cell, at, round = entry_name.partition("@")
    return cell.partition(".")[0].partition("~")[0] + at + round
