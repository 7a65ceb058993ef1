"""The results in an archive: what they were made from, and the tables and figures themselves."""

from collections.abc import Iterator

from console.archive.package import Field, PackageWriter
from console.archive.selecting import Selection
from markets.resolving import revealed
from markets.results.catalogue import TABLES, calibration_figures, every_table, price_figures
from markets.results.cells import for_analysis
from markets.results.drawing import render_figure
from markets.results.loading import closed_events, load_record
from markets.results.record import Options, Record
from studies.tables.formats import FORMATS, as_csv

_PERSON = Field("participant", "integer", "The pseudonym's number")
_CASE = [Field("event", "integer", "The event's id"), Field("question", "string", "The question's id")]
_PROBABILITY = Field("probability", "number", "Of yes")


def archived_record(selection: Selection) -> Record:
    """Under the archive's numbers, and holding nothing that its tables leave out."""
    study, numbers, withheld = selection.study, selection.numbers, selection.withheld
    record = load_record(study, list(closed_events(study)), shown=revealed(study.questions.only("pk")))
    record.kinds = {numbers[old]: kind for old, kind in record.kinds.items()}
    for event in record.events:
        event.pay_micros = {numbers[old]: micros for old, micros in event.pay_micros.items()}
    for case in record.cases:
        case.beliefs = {numbers[old]: belief for old, belief in case.beliefs.items() if old not in withheld}
        case.knew = {numbers[old] for old in case.knew - withheld}
        for market in case.markets.values():
            market.wallets = [
                each._replace(participant=numbers.get(each.participant or 0)) for each in market.wallets
            ]
    return record


def add_inputs(package: PackageWriter, record: Record) -> None:
    """What the results take from surveys and forecasters, so that a replay need not know those formats."""
    cases = [(case, case.event.id, case.question.key) for case in record.cases]
    package.add_table(
        "data/stated_probabilities.csv",
        "Each person's probability for each question, stated before they saw a price.",
        [_PERSON, *_CASE, _PROBABILITY],
        sorted((person, *where, belief) for case, *where in cases for person, belief in case.beliefs.items()),
    )
    package.add_table(
        "data/known_results.csv",
        "Who said afterwards that they already knew a result.",
        [_PERSON, *_CASE],
        sorted((person, *where) for case, *where in cases for person in case.knew),
    )
    package.add_table(
        "data/outside_forecasts.csv",
        "Forecasts that are scored beside the markets, such as a language model's.",
        [Field("forecaster", "string", "Its name"), *_CASE, _PROBABILITY],
        [(name, *where, forecast) for case, *where in cases for name, forecast in case.outside.items()],
    )


def result_tables(record: Record) -> Iterator[tuple[str, str, str, int]]:
    """Each table's path, title with notes, CSV and number of rows."""
    for name, printed in every_table(record).items() if record.cases else ():
        sheet = for_analysis(printed)
        yield (
            f"results/{name}.csv",
            " ".join([f"{sheet.title}.", *sheet.notes]),
            as_csv(sheet),
            len(list(sheet.rows)),
        )


def paper_files(record: Record) -> Iterator[tuple[str, bytes]]:
    """The tables and figures as a paper would print them."""
    if not record.cases:
        return
    sheets = [
        sheet
        for entry in TABLES.values()
        if entry.is_for_a_paper and (sheet := entry.make(record, Options()))
    ]
    for extension in ("docx", "tex"):
        yield f"results/tables.{extension}", FORMATS[extension].write(sheets)
    for name, figure in (calibration_figures(record, Options()) | price_figures(record)).items():
        if figure.section != "prices":
            yield f"figures/{name}.pdf", render_figure(figure.draw, "pdf")
