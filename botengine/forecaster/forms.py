from decimal import Decimal
from typing import Any

from django import forms
from django.conf import settings
from django.core.validators import FileExtensionValidator
from django.utils.translation import gettext_lazy as _

from botengine.forecaster.backtesting import schedule
from botengine.forecaster.cases import ALL, EARLIEST, TEST, TRAIN, VALIDATION
from botengine.forecaster.jobs import cases_of
from botengine.forecaster.keys import seal
from botengine.forecaster.models import MAX_CONCURRENCY, Part, Setup, Trial, TrialKind
from botengine.forecaster.prompting import MAX_PROMPT_CHARACTERS, Prompts
from botengine.forecaster.recipe import LIMITS, Recipe, recipe_from
from botengine.forecaster.study_documents import MAX_FILE_BYTES
from studies.errors import Refused
from studies.forms import MoneyField
from studies.limits import read_limited
from studies.models import Study

QUESTIONS, CLAIMS, FORECASTBENCH = "questions", "claims", "forecastbench"
SOURCE_LABELS = {
    "documents": _("Your documents"),
    "paper": _("The claim's paper"),
    "openalex": _("OpenAlex abstracts"),
    "news": _("GDELT news"),
}
ENSEMBLE_LABELS = {
    "trimmed_mean": _("Trimmed mean"),
    "mean": _("Mean"),
    "median": _("Median"),
    "geometric_mean": _("Geometric mean"),
    "model": _("The model reads all the reasonings"),
}


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")

    def validate(self, value: Any) -> None:
        super().validate(value)
        if value and value < EARLIEST:
            raise forms.ValidationError(_("Give a date in 1900 or later."))


class SetupForm(forms.ModelForm[Setup]):
    api_key = forms.RegexField(
        r"^[!-~]+$",
        label=_("API key"),
        required=False,
        strip=True,
        max_length=2000,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text=_("It is stored encrypted and never shown again. Changing the address forgets it."),
    )
    forgets_key = forms.BooleanField(label=_("Forget the stored key"), required=False)
    training_cutoff = DayField(
        label=_("Training cut-off"),
        required=False,
        help_text=_("A back-test warns of questions that had resolved by then."),
    )
    input_price_micros = MoneyField(label=_("US dollars for a million input tokens"), required=False)
    output_price_micros = MoneyField(label=_("US dollars for a million output tokens"), required=False)
    cap_micros = MoneyField(
        label=_("Spending cap, in US dollars"),
        help_text=_("For the whole study. No call starts that could pass it, at the prices above."),
    )
    concurrency = forms.IntegerField(label=_("Calls at once"), min_value=1, max_value=MAX_CONCURRENCY)

    field_order = ["is_on", "server", "model", "api_key", "forgets_key"]

    class Meta:
        model = Setup
        fields = [
            "is_on",
            "server",
            "model",
            "thinks",
            "training_cutoff",
            "input_price_micros",
            "output_price_micros",
            "cap_micros",
            "concurrency",
        ]
        help_texts = {
            "server": _("Any OpenAI-compatible server, such as https://api.openai.com/v1."),
            "thinks": _("It is sent no temperature, and may use 8,000 more tokens a call to think."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.instance.sealed_key:
            del self.fields["forgets_key"]
        if local := settings.FORECASTER_LOCAL_MODELS:
            self.fields["model"].help_text = _("With no address, these run here: %s.") % ", ".join(local)

    def clean_server(self) -> str:
        from botengine.forecaster.addresses import check_server_address

        if server := self.cleaned_data["server"].rstrip("/"):
            try:
                check_server_address(server, settings.FORECASTER_PRIVATE_SERVERS)
            except Refused as refusal:
                raise forms.ValidationError(str(refusal)) from None
        return server

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("server"):
            for name in ("input_price_micros", "output_price_micros"):
                if name in data and data[name] is None:
                    self.add_error(name, _("The cap needs this. For a server of your own, enter 0."))
        elif "server" in data and data.get("model") not in settings.FORECASTER_LOCAL_MODELS:
            self.add_error("server", _("Give the server's address."))
        return data

    def store(self) -> None:
        # Otherwise one manager could send another's key to a server of their own, and read it there.
        is_moved = self.cleaned_data["server"] != self.initial["server"]
        if self.cleaned_data["api_key"] or self.cleaned_data.get("forgets_key") or is_moved:
            self.instance.sealed_key = seal(self.cleaned_data["api_key"])
        # Not the amount spent, which a job may be changing.
        self.instance.save(update_fields=[*self.Meta.fields, "sealed_key"] if self.instance.pk else None)


def _within_limits(name: str, label: Any, help_text: Any = "") -> forms.IntegerField:
    least, most = LIMITS[name]
    return forms.IntegerField(label=label, min_value=least, max_value=most, help_text=help_text)


class RecipeForm(forms.Form):
    sources = forms.MultipleChoiceField(
        label=_("Sources"),
        choices=list(SOURCE_LABELS.items()),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("OpenAlex and GDELT are sent the search queries."),
    )
    query_prompts = forms.MultipleChoiceField(label=_("Query prompts"), widget=forms.CheckboxSelectMultiple)
    queries_per_prompt = _within_limits("queries_per_prompt", _("Queries from each prompt"))
    results_per_query = _within_limits("results_per_query", _("Results for each query, from each source"))
    min_rating = _within_limits("min_rating", _("Lowest relevance to keep, from 1 to 6"))
    articles = _within_limits("articles", _("Most articles to summarise"))
    summary_prompt = forms.ChoiceField(label=_("Summary prompt"))
    summary_tokens = _within_limits("summary_tokens", _("Most tokens in a summary"))
    background_characters = _within_limits(
        "background_characters", _("Most characters of a question's background")
    )
    reasoning_prompts = forms.MultipleChoiceField(
        label=_("Reasoning prompts"),
        widget=forms.CheckboxSelectMultiple,
        help_text=_('Use "plain" for a fine-tuned model.'),
    )
    samples = _within_limits("samples", _("Reasonings from each prompt"))
    temperature = forms.FloatField(label=_("Temperature"), min_value=0, max_value=LIMITS["temperature"][1])
    reasoning_tokens = _within_limits("reasoning_tokens", _("Most tokens in a reasoning"))
    ensemble = forms.ChoiceField(label=_("Ensemble"), choices=list(ENSEMBLE_LABELS.items()))

    def __init__(self, data: Any, setup: Setup) -> None:
        super().__init__(data, initial=vars(Recipe()) | setup.recipe)
        prompts = Prompts(setup.prompts)
        stages = {"query_prompts": "queries", "summary_prompt": "summary", "reasoning_prompts": "reasoning"}
        for name, stage in stages.items():
            field: Any = self.fields[name]
            field.choices = [(variant, variant) for variant in prompts.variants(stage)]

    def recipe(self) -> Recipe:
        return recipe_from(self.cleaned_data)


class PromptForm(forms.Form):
    name = forms.SlugField(
        label=_("Name"), max_length=60, help_text=_("Such as queries-mine, summary-mine or reasoning-mine.")
    )
    text = forms.CharField(
        label=_("Text"),
        required=False,
        max_length=MAX_PROMPT_CHARACTERS,
        widget=forms.Textarea({"rows": 16}),
        help_text=_("Keep each $placeholder. Save it empty to restore a shipped prompt, or remove your own."),
    )

    def clean_text(self) -> str:
        return self.cleaned_data["text"].replace("\r\n", "\n")


class DocumentForm(forms.Form):
    file = forms.FileField(label=_("A PDF or a text file"))
    title = forms.CharField(label=_("Title"), required=False, max_length=500)
    published = DayField(
        label=_("Published on"), help_text=_("It is used only for cut-offs from this day on.")
    )


class CutoffForm(forms.Form):
    cutoff = DayField(
        label=_("Cut-off"), required=False, help_text=_("Nothing later is read. Leave it empty for today.")
    )


class TrialForm(forms.Form):
    """The settings. They go on to the page that takes the file, in its address."""

    kind = forms.ChoiceField(
        label=_("What to run"),
        initial=TrialKind.BACKTEST,
        widget=forms.RadioSelect,
        choices=[
            (TrialKind.BACKTEST, _("A back-test of the present method")),
            (TrialKind.SWEEP, _("A sweep for a better method, on the validation split")),
        ],
    )
    source = forms.ChoiceField(
        label=_("The questions are in"),
        initial=QUESTIONS,
        widget=forms.RadioSelect,
        choices=[
            (QUESTIONS, _("A table of yes/no questions")),
            (CLAIMS, _("A table of claims from papers")),
            (FORECASTBENCH, _("A ForecastBench question set")),
        ],
    )
    split = forms.ChoiceField(
        label=_("Questions to back-test"),
        choices=[(ALL, _("All")), (TRAIN, _("Train")), (VALIDATION, _("Validation")), (TEST, _("Test"))],
        help_text=_("After a sweep or fine-tuning, only the test split gives a fair score."),
    )
    on = DayField(
        label=_("One date for all"),
        required=False,
        help_text=_("Otherwise each question's own dates are used."),
    )
    limit = forms.IntegerField(label=_("Most questions"), required=False, min_value=1, max_value=10**6)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("source") == CLAIMS and "on" in data and not data["on"]:
            self.add_error("on", _("Claims have no dates of their own, so give one."))
        return data

    def trial(self, study: Study) -> Trial:
        """Without its files."""
        data = self.cleaned_data
        return Trial(
            study=study,
            kind=data["kind"],
            are_claims=data["source"] == CLAIMS,
            split=VALIDATION if data["kind"] == TrialKind.SWEEP else data["split"],
            on=data["on"],
            limit=data["limit"],
        )


class ForecastBenchForm(forms.Form):
    questions = forms.FileField(label=_("Question set"), validators=[FileExtensionValidator(["json"])])
    resolutions = forms.FileField(label=_("Resolution set"))

    def fill(self, trial: Trial) -> None:
        questions, resolutions = self.cleaned_data["questions"], self.cleaned_data["resolutions"]
        trial.name, trial.resolutions_name = questions.name, resolutions.name
        trial.questions = read_limited(questions, questions.name, MAX_FILE_BYTES)
        trial.resolutions = read_limited(resolutions, resolutions.name, MAX_FILE_BYTES)
        schedule(cases_of(trial), trial.split, trial.on, trial.limit)


class MarginForm(forms.Form):
    margin = forms.FloatField(label=_("Most distance from the crowd"), min_value=0, max_value=1)


class PartForm(forms.ModelForm[Part]):
    cash_micros = MoneyField(
        label=_("Its cash in each market, if it trades"),
        min_value=Decimal("0.001"),
        help_text=_(
            "This is on top of the other bots' money. More cash gives it more weight against people."
        ),
    )
    orders_per_minute = forms.IntegerField(label=_("Turns a minute, on average"), min_value=1, max_value=60)

    class Meta:
        model = Part
        fields = ["role", "cash_micros", "orders_per_minute"]
        widgets = {"role": forms.RadioSelect}
