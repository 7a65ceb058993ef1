"""Forms for questions that are not claims."""

from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from markets.bins import even_edges
from markets.forms.questions import KeyedForm, text_field
from markets.models import Question, QuestionKind
from markets.models.questions import Scale
from markets.question_table import DEFAULT_BINS, PARSERS, spec_from
from markets.specs import QuestionSpec

_DATES = ("begins", "closes", "resolves")
_ONLY_FOR = {
    QuestionKind.CATEGORY: ["categories"],
    QuestionKind.NUMBER: ["unit", "low", "high", "bins", "scale", "edges"],
}
_PRIOR_HELP = {
    QuestionKind.YES_NO.value: _("The chance of yes, such as “30%”. If empty, it opens at 50%."),
    QuestionKind.CATEGORY.value: _(
        "A weight for each category, such as “50; 30; 20”. If empty, all are equal."
    ),
    QuestionKind.NUMBER.value: _(
        "A range that you are 90% sure of, such as “10 to 20”, or a weight for each bin. If empty, all are equal."
    ),
}


def _date(label: Any, help_text: Any = "") -> forms.DateTimeField:
    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
    return forms.DateTimeField(label=label, required=False, widget=widget, help_text=help_text)


def _plain(value: float) -> str:
    return repr(value).removesuffix(".0")


class QuestionForm(KeyedForm):
    question = forms.CharField(label=_("The question"))
    categories = forms.CharField(
        label=_("Categories"),
        widget=forms.Textarea({"rows": 4}),
        help_text=_("One on each line. Exactly one must come true, so add “Other” if need be."),
    )
    unit = text_field(_("Unit"), help_text=_("Such as °C."))
    low = text_field(_("Low end"), help_text=_("One more bin takes everything below it."))
    high = text_field(_("High end"), help_text=_("One more bin takes everything from it upwards."))
    bins = text_field(_("Bins between the ends"), help_text=_("Up to 1,000."))
    scale = forms.ChoiceField(
        label=_("Scale"),
        choices=Scale.choices,
        help_text=_("Logarithmic suits a number that could be tenfold out."),
    )
    edges = text_field(
        _("Or your own edges"), help_text=_("In place of the two ends, such as “0; 0.2; 0.5; 0.8”.")
    )
    background = text_field(_("Background"), 4, help_text=_("What participants should know. Markdown works."))
    criteria = text_field(
        _("Resolution criteria"), 3, help_text=_("Exactly how, and from what source, it is decided.")
    )
    url = text_field(_("Link"))
    begins = _date(_("Begins"), _("When the question was first asked."))
    closes = _date(_("Closes"), _("If an event is trading at this time, the question's market closes."))
    resolves = _date(_("Resolves"), _("When the outcome should be known."))

    field_order = [
        *("id", "question", *_ONLY_FOR[QuestionKind.CATEGORY], *_ONLY_FOR[QuestionKind.NUMBER]),
        *("background", "criteria", "url", *_DATES),
    ]

    def __init__(self, data: Any, question: Question) -> None:
        spec = question.as_spec()
        initial = {
            **vars(spec),
            **{name: getattr(spec, f"{name}_at") for name in _DATES},
            **self._bins_as_typed(spec),
            "question": spec.title,
            "categories": "\n".join(spec.categories),
        }
        super().__init__(data, question, initial)
        self.fields["prior"].help_text = _PRIOR_HELP[question.kind]
        for name in _DATES:
            self.fields[name].label = f"{self.fields[name].label} ({question.study.time_zone})"
        for kind, names in _ONLY_FOR.items():
            if kind != question.kind:
                for name in names:
                    del self.fields[name]

    @staticmethod
    def _bins_as_typed(spec: QuestionSpec) -> dict[str, Any]:
        if not (edges := spec.bin_edges):
            return {"bins": DEFAULT_BINS}
        if edges == even_edges(edges[0], edges[-1], len(edges) - 1, spec.bins.is_log):
            return {"low": _plain(edges[0]), "high": _plain(edges[-1]), "bins": len(edges) - 1}
        return {"edges": "; ".join(map(_plain, edges))}

    def clean(self) -> dict[str, Any]:
        values = {name: self.cleaned_data.get(name) for name in _DATES}
        values |= self.parsed({name: parse for name, parse in PARSERS.items() if name not in _DATES})
        if not self.errors:
            try:
                self.spec = spec_from(
                    values | {"kind": self.subject.kind}, None, timezone.get_current_timezone()
                )
            except ValueError as error:
                self.add_error(None, f"{str(error)[0].upper()}{str(error)[1:]}.")
        return self.cleaned_data


class ForecastBenchForm(forms.Form):
    questions = forms.FileField(label=_("Question set (JSON)"), widget=forms.FileInput({"accept": ".json"}))
    resolutions = forms.FileField(
        label=_("Its resolution set (JSON)"),
        required=False,
        widget=forms.FileInput({"accept": ".json"}),
        help_text=_("Optional. To add outcomes later, import both files again."),
    )
    with_series = forms.BooleanField(
        label=_("Also import the questions on data series"),
        required=False,
        help_text=_("Each becomes one question for each of its dates: about 2,000 in a full set."),
    )
    opens_at_crowd = forms.BooleanField(
        label=_("Open each market at the crowd's probability"),
        required=False,
        help_text=_("Otherwise markets open at 50%."),
    )
