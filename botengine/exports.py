from botengine.models import ClaimFeatures, EventBots
from studies.exporting import Column, ExportTable

TABLES = [
    ExportTable(
        "event_bots",
        "The population of bots in each event.",
        [
            Column("event", "The event's number", "event_id"),
            Column("population", "Its name; empty for the one that ships with Hybrid Market", "name"),
            Column("sha256", "The SHA-256 of its file", "stored_id"),
            Column("shows_explanations", "Whether participants could read the bots' reasons"),
        ],
        lambda study: EventBots.objects.filter(event__study=study),
    ),
    ExportTable(
        "claim_features",
        "What was found about each claim's paper, and where.",
        [
            Column("question", "The claim's id", "question__key"),
            Column("from_paper", "Features read from the PDF, with page and quote (JSON)"),
            Column("tests", "The test results in the PDF (JSON)"),
            Column("chosen_test", "Which of them is the claim's own, counting from 0"),
            Column("as_of", "The day up to which citations were counted"),
            Column("from_services", "Features from OpenAlex, Crossref and Semantic Scholar (JSON)"),
            Column("corrections", "Values that staff corrected (JSON)"),
        ],
        lambda study: ClaimFeatures.objects.filter(question__study=study),
    ),
]
