"""Choosing the model, the method and the prompts."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from botengine.forecaster.arranging import save_prompt, save_recipe
from botengine.forecaster.forms import PromptForm, RecipeForm, SetupForm
from botengine.forecaster.models import Setup
from botengine.forecaster.prompting import Prompts, shipped_prompts
from studies.access import current_user, staff_with
from studies.errors import Refused
from studies.models import Role, Study
from studies.trail import record


def setup_of(request: HttpRequest, study: Study) -> Setup:
    """One that is off is stored with the first change, not by looking."""
    if request.method == "POST":
        return Setup.objects.get_or_create(study=study)[0]
    return Setup.objects.filter(study=study).first() or Setup(study=study)


@staff_with(Role.MANAGER)
def model(request: HttpRequest, study: Study) -> HttpResponse:
    setup = setup_of(request, study)
    form = SetupForm(request.POST or None, instance=setup, initial={} if setup.model else {"is_on": True})
    if form.is_valid():
        form.store()
        record(study, current_user(request), "model set up", is_on=setup.is_on, cap_micros=setup.cap_micros)
        messages.success(request, _("The model is saved."))
        return redirect("forecaster", study.pk)
    return render(request, "forecaster/model.html", {"form": form})


@staff_with(Role.MANAGER)
def method(request: HttpRequest, study: Study) -> HttpResponse:
    setup = setup_of(request, study)
    form = RecipeForm(request.POST or None, setup)
    if form.is_valid():
        save_recipe(setup, form.recipe(), current_user(request))
        messages.success(request, _("The method is saved. It applies to new forecasts."))
        return redirect(request.path)
    return render(
        request, "forecaster/form.html", {"form": form, "heading": _("Method"), "submit": _("Save")}
    )


@staff_with(Role.MANAGER)
def prompts(request: HttpRequest, study: Study) -> HttpResponse:
    setup = setup_of(request, study)
    rows = [
        (name, text, name in setup.prompts)
        for name, text in sorted((shipped_prompts() | setup.prompts).items())
    ]
    return render(request, "forecaster/prompts.html", {"rows": rows})


@staff_with(Role.MANAGER)
def prompt(request: HttpRequest, study: Study, name: str = "") -> HttpResponse:
    setup = setup_of(request, study)
    texts = Prompts(setup.prompts).texts
    if name and name not in texts:
        raise Http404
    form = PromptForm(request.POST or None, initial={"name": name, "text": texts[name or "reasoning-plain"]})
    form.fields["name"].disabled = bool(name)
    if form.is_valid():
        try:
            save_prompt(setup, by=current_user(request), **form.cleaned_data)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, _("The prompt is saved."))
            return redirect("forecaster_prompts", study.pk)
    return render(
        request, "forecaster/form.html", {"form": form, "heading": _("Prompt"), "submit": _("Save")}
    )
