"""Putting a forecaster together, for a study or for a command."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from botengine.forecaster.calling import Caller, Ledger
from botengine.forecaster.chat import ChatModel
from botengine.forecaster.pipeline import Forecaster
from botengine.forecaster.prompting import Prompts
from botengine.forecaster.sources.article import Article, Source
from botengine.forecaster.sources.documents import Library
from botengine.forecaster.sources.news import News, gdelt
from botengine.forecaster.sources.pages import PageReader
from botengine.forecaster.sources.scholarly import OpenAlex
from botengine.scholarly.client import openalex


@contextmanager
def assemble(
    model: ChatModel, prompts: Prompts, documents: Sequence[Article], ledger: Ledger, concurrency: int
) -> Iterator[Forecaster]:
    """A source is asked only if a forecast's recipe names it."""
    with openalex() as scholarly, gdelt() as news:
        sources: dict[str, Source] = {"documents": Library(documents)} if documents else {}
        sources |= {"openalex": OpenAlex(scholarly), "news": News(news, PageReader())}
        yield Forecaster(model, prompts, sources, Caller(ledger, concurrency))
