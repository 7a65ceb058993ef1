"""The published bots' 41 features, or the nearest open measure of each, and two on open science."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from botengine.features.finding import Kind


class Definition(NamedTuple):
    label: StrOrPromise
    kind: Kind = Kind.COUNT


GROUPS: list[tuple[StrOrPromise, dict[str, Definition]]] = [
    (
        _("Statistics"),
        {
            "smallest_p": Definition(_("Smallest p-value"), Kind.PROBABILITY),
            "p_sign": Definition(_("Its sign (−1 for <, 0 for =, 1 for >)"), Kind.SIGN),
            "p_range": Definition(_("Range of the p-values"), Kind.PROBABILITY),
            "tests_reported": Definition(_("Tests reported")),
            "tests_significant": Definition(_("Tests significant at .05")),
            "sample_size": Definition(_("Sample size")),
            "bare_p_values_only": Definition(_("Only bare p-values found"), Kind.YES_NO),
        },
    ),
    (
        _("Citations"),
        {
            "citations": Definition(_("Citations")),
            "citations_per_year": Definition(_("Citations a year"), Kind.AMOUNT),
            "citation_velocity": Definition(_("Citations a year, in the last three"), Kind.AMOUNT),
            "early_citations": Definition(_("Citations in the first three years")),
            "influential_citations": Definition(_("Influential citations")),
            "influential_references": Definition(_("Influential references")),
            "references": Definition(_("References")),
            "self_citation_share": Definition(_("Share of references by the same authors"), Kind.PROBABILITY),
            "open_access": Definition(_("Open access"), Kind.YES_NO),
            "age": Definition(_("Age in years"), Kind.AMOUNT),
            "cocited_twice": Definition(_("Papers cited with it at least twice")),
            "cocited_three_times": Definition(_("Papers cited with it at least three times")),
        },
    ),
    (
        _("Authors"),
        {
            "author_count": Definition(_("Authors")),
            "affiliation_h_index": Definition(_("h-index of the first affiliation")),
            "author_papers": Definition(_("Authors' mean papers"), Kind.AMOUNT),
            "author_h_index": Definition(_("Authors' mean h-index"), Kind.AMOUNT),
            "author_citations": Definition(_("Authors' mean citations"), Kind.AMOUNT),
            "author_influential_citations": Definition(_("Authors' mean influential citations"), Kind.AMOUNT),
        },
    ),
    (
        _("Venue"),
        {
            "venue_citedness": Definition(_("Venue's two-year mean citedness"), Kind.AMOUNT),
            "venue_field_impact": Definition(_("Venue's field-weighted impact"), Kind.AMOUNT),
            "venue_h_index": Definition(_("Venue's h-index")),
            "venue_papers": Definition(_("Venue's papers that year")),
            "venue_share_cited": Definition(_("Share of those that are cited"), Kind.PROBABILITY),
            "venue_citations": Definition(_("Venue's citations")),
        },
    ),
    (
        _("Meaning"),
        {
            "background_references": Definition(_("References for background")),
            "method_references": Definition(_("References for a method")),
            "result_references": Definition(_("References for a result")),
            "background_citations": Definition(_("Citations for background")),
            "method_citations": Definition(_("Citations for a method")),
            "result_citations": Definition(_("Citations for a result")),
            "influential_method_references": Definition(_("Influential references for a method")),
            "funded": Definition(_("Funding acknowledged"), Kind.YES_NO),
            "subject": Definition(_("Subject"), Kind.TEXT),
            "subject_code": Definition(_("Subject code")),
        },
    ),
    (
        _("Open science"),
        {
            "preregistered": Definition(_("Preregistered"), Kind.YES_NO),
            "open_data": Definition(_("Open data"), Kind.YES_NO),
        },
    ),
]
CATALOGUE = {name: definition for _title, group in GROUPS for name, definition in group.items()}
