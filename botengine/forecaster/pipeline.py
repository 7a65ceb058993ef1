"""One forecast, after Halawi et al.: queries, retrieval, ratings, summaries, reasonings, an ensemble."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from django.utils.translation import gettext as _

from botengine.forecaster import replies
from botengine.forecaster.calling import Answer, Call, Caller, Plan
from botengine.forecaster.chat import ChatModel
from botengine.forecaster.ensembles import BY_MODEL, FORMULAS
from botengine.forecaster.problem import Problem
from botengine.forecaster.prompting import Messages, Prompts, fenced
from botengine.forecaster.recipe import Recipe
from botengine.forecaster.sources.article import Article, Source, reason_to_exclude, replication_fault
from botengine.forecaster.sources.documents import paper_of
from botengine.forecaster.working import Reading, Reasoning, Working
from studies.progress import Progress, ignore_progress

RATED_CHARACTERS = 1000
"""About 250 tokens."""
RATING_TOKENS = 16
REMINDER_TOKENS = 20


@dataclass(frozen=True)
class Task:
    problem: Problem
    today: date
    cutoff: date
    """The last day from which anything may be read."""
    recipe: Recipe


@dataclass(frozen=True)
class Forecaster:
    model: ChatModel
    prompts: Prompts
    sources: Mapping[str, Source]
    caller: Caller

    def plan(self, task: Task) -> Plan[Working]:
        task.recipe.require_prompts(self.prompts)
        return _Forecasting(self, task).steps()

    def forecast(self, tasks: Sequence[Task], report: Progress = ignore_progress) -> list[Working]:
        finished: dict[int, Working] = {}
        for position, working in self.caller.finish([self.plan(task) for task in tasks]):
            finished[position] = working
            report(len(finished) / len(tasks))
        return [finished[position] for position in range(len(tasks))]


class _Forecasting:
    def __init__(self, forecaster: Forecaster, task: Task) -> None:
        self.model, self.prompts = forecaster.model, forecaster.prompts
        self.problem, self.recipe, self.cutoff = task.problem, task.recipe, task.cutoff
        self.sources = [source for name, source in forecaster.sources.items() if name in task.recipe.sources]
        self.question = task.problem.describe(task.today, task.recipe.background_characters)
        self.working = Working(
            id=task.problem.id,
            question=task.problem.question,
            date=str(task.today),
            cutoff=str(task.cutoff),
            model=self.model.name,
            ensemble=task.recipe.ensemble,
        )

    def steps(self) -> Plan[Working]:
        if self.recipe.articles:
            found = yield from self._retrieve()
            relevant = yield from self._rate(self._screen(found))
            yield from self._summarise(relevant)
        summaries = [_shown(each.title, each.published, each.summary) for each in self.working.articles_used]
        evidence = {"question": self.question, "sources": "\n".join(summaries) or "No sources were found."}
        self.working.plain_prompt = self.prompts.messages("reasoning-plain", **evidence)
        self.working.reasonings = yield from self._reason(
            [
                (name, self.prompts.messages(f"reasoning-{name}", **evidence), sample)
                for name in self.recipe.reasoning_prompts
                for sample in range(self.recipe.samples)
            ]
        )
        yield from self._combine(evidence)
        self.working.troubles = list(dict.fromkeys(self.working.troubles))
        return self.working

    def _ask(self, calls: list[Call]) -> Plan[list[Answer]]:
        answers = yield calls
        for answer in answers:
            self.working.calls += 1
            self.working.cost_micros += answer.cost_micros
            if answer.error:
                self.working.troubles.append(answer.error)
            else:
                self.working.input_tokens += answer.value["input_tokens"]
                self.working.output_tokens += answer.value["output_tokens"]
        return answers

    def _call(self, prompt: str, max_tokens: int, **values: object) -> Call:
        return self.model.call(self.prompts.messages(prompt, question=self.question, **values), max_tokens)

    def _retrieve(self) -> Plan[list[Article]]:
        paper = paper_of(self.problem) if "paper" in self.recipe.sources else None
        articles = [paper] if paper else []
        if self.sources:
            yield from self._write_queries()
        for source in self.sources:
            found = yield from source.search(
                self.problem, self.working.queries, self.cutoff, self.recipe.results_per_query
            )
            articles += found.articles
            self.working.troubles += found.troubles
        return articles

    def _write_queries(self) -> Plan[None]:
        count = self.recipe.queries_per_prompt
        answers = yield from self._ask(
            [
                self._call(f"queries-{name}", 80 * count + 80, count=count)
                for name in self.recipe.query_prompts
            ]
        )
        written = [query for answer in answers for query in replies.queries(_text(answer), count)]
        if not written:
            self.working.troubles.append(
                _("The model wrote no query, so only the question was searched for.")
            )
        self.working.queries = list(dict.fromkeys([self.problem.keywords, *written]))

    def _screen(self, found: list[Article]) -> list[tuple[Article, Reading]]:
        passed, seen = [], set()
        for article in found:
            excluded = reason_to_exclude(article, self.problem, self.cutoff)
            # Wire stories come under many addresses.
            identity = (article.title.casefold(), article.text[:200], excluded)
            if identity not in seen:
                seen.add(identity)
                reading = Reading(
                    article.source, article.title, article.published, article.url, excluded=excluded
                )
                self.working.articles.append(reading)
                if not excluded:
                    passed.append((article, reading))
        return passed

    def _rate(self, passed: list[tuple[Article, Reading]]) -> Plan[list[tuple[Article, Reading]]]:
        papers = [pair for pair in passed if pair[0].source == "paper"]
        others = [pair for pair in passed if pair[0].source != "paper"]
        prompt = "relevance-claim" if self.problem.claim else "relevance-question"
        openings = [
            _shown(each.title, each.published, each.text[:RATED_CHARACTERS]) for each, _seen in others
        ]
        answers = yield from self._ask([self._call(prompt, RATING_TOKENS, source=each) for each in openings])
        for (_article, reading), answer in zip(others, answers, strict=True):
            reading.rating = replies.rating(_text(answer))
            if reading.rating is None:
                reading.excluded = _("The model gave it no rating.")
            elif reading.rating == 0 and self.problem.claim:
                reading.excluded = replication_fault()
            elif reading.rating < self.recipe.min_rating:
                reading.excluded = _("It was rated too low.")
        relevant = [pair for pair in others if not pair[1].excluded]
        ranked = papers + sorted(relevant, key=lambda pair: (pair[1].rating, pair[1].published), reverse=True)
        for _article, reading in ranked[self.recipe.articles :]:
            reading.excluded = _("Enough others ranked higher.")
        self.working.articles = [reading for _article, reading in ranked[: self.recipe.articles]] + [
            reading for reading in self.working.articles if reading.excluded
        ]
        return ranked[: self.recipe.articles]

    def _summarise(self, relevant: list[tuple[Article, Reading]]) -> Plan[None]:
        prompt = f"summary-{self.recipe.summary_prompt}"
        texts = [_shown(article.title, article.published, article.text) for article, _reading in relevant]
        answers = yield from self._ask(
            [self._call(prompt, self.recipe.summary_tokens, source=text) for text in texts]
        )
        for (_article, reading), answer in zip(relevant, answers, strict=True):
            reading.summary = _text(answer)
            if not reading.summary:
                reading.excluded = _("The model gave no summary.")

    def _reason(self, requests: list[tuple[str, Messages, int]]) -> Plan[list[Reasoning]]:
        tokens, temperature = self.recipe.reasoning_tokens, self.recipe.temperature
        answers = yield from self._ask(
            [self.model.call(messages, tokens, temperature, sample) for _name, messages, sample in requests]
        )
        reasonings, unfinished, reminders = [], [], []
        for (name, messages, sample), answer in zip(requests, answers, strict=True):
            reasoning = Reasoning(name, _text(answer), failure=answer.error)
            reasonings.append(reasoning)
            if answer.error:
                continue
            # A figure in a reasoning that was cut short may be only its first estimate.
            if not answer.value["is_cut_short"]:
                reasoning.probability = replies.stated_probability(reasoning.text)
            if reasoning.probability is None:
                so_far = {"role": "assistant", "content": reasoning.text}
                reminder = {"role": "user", "content": self.prompts.text("reminder")}
                unfinished.append(reasoning)
                reminders.append(
                    self.model.call([*messages, so_far, reminder], REMINDER_TOKENS, temperature, sample)
                )
        answers = yield from self._ask(reminders)
        for reasoning, answer in zip(unfinished, answers, strict=True):
            reasoning.reminded = _text(answer)
            reasoning.probability = replies.only_probability(reasoning.reminded)
            if reasoning.probability is None:
                reasoning.failure = answer.error or _("The reply has no probability.")
        return reasonings

    def _combine(self, evidence: dict[str, str]) -> Plan[None]:
        working = self.working
        usable = [
            (each.text, each.probability) for each in working.reasonings if each.probability is not None
        ]
        if not usable:
            working.failure = working.reasonings[0].failure
        elif self.recipe.ensemble == BY_MODEL:
            analyses = "\n".join(
                fenced("analysis", f"{replies.without_probability(text)}\nProbability: {probability:g}")
                for text, probability in usable
            )
            messages = self.prompts.messages("ensemble", analyses=analyses, **evidence)
            (working.verdict,) = yield from self._reason([("ensemble", messages, 0)])
            working.probability, working.failure = working.verdict.probability, working.verdict.failure
        else:
            working.probability = FORMULAS[self.recipe.ensemble](
                [probability for _text, probability in usable]
            )


def _text(answer: Answer) -> str:
    return "" if answer.error else replies.without_thinking(answer.value["text"])


def _shown(title: str, published: str, text: str) -> str:
    return fenced("source", f"{title} ({published})\n{text}")
