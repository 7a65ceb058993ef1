from typing import Any

from django import forms
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

from interviews.codebook import Branch, family_of, next_colour
from interviews.coding import MAX_MEMO
from interviews.models import Code
from studies.limits import MAX_UPLOAD_BYTES, MB


def _other_codes(code: Code, tree: dict[int, Branch]) -> list[tuple[int, str]]:
    family = family_of(code.pk, tree)
    return [(pk, str(branch)) for pk, branch in tree.items() if pk not in family]


class CodeForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=200)
    parent_id = forms.TypedChoiceField(label=_("Under"), required=False, coerce=int, empty_value=None)
    definition = forms.CharField(
        label=_("Definition"),
        required=False,
        max_length=MAX_MEMO,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("When it applies, and when it does not."),
    )
    colour = forms.CharField(
        label=_("Colour"),
        widget=forms.TextInput({"type": "color"}),
        validators=[RegexValidator("^#[0-9a-fA-F]{6}$")],
    )

    def __init__(self, data: Any, code: Code, tree: dict[int, Branch]) -> None:
        initial = {name: getattr(code, name) for name in self.base_fields}
        super().__init__(data, initial=initial | {"colour": code.colour or next_colour(len(tree))})
        self.code = code
        choices = [("", _("Nothing: a theme of its own")), *_other_codes(code, tree)]
        self.fields["parent_id"].choices = choices  # type: ignore[attr-defined]

    def changed_code(self) -> Code:
        for name, value in self.cleaned_data.items():
            setattr(self.code, name, value)
        return self.code


class MergeForm(forms.Form):
    target = forms.TypedChoiceField(label=_("Merge it into"), coerce=int)

    def __init__(self, data: Any, code: Code, tree: dict[int, Branch]) -> None:
        super().__init__(data)
        self.fields["target"].choices = [("", ""), *_other_codes(code, tree)]  # type: ignore[attr-defined]


class MemoForm(forms.Form):
    text = forms.CharField(label=_("Memo"), max_length=MAX_MEMO, widget=forms.Textarea({"rows": 4}))


class ActionForm(forms.Form):
    """What the coding page posts."""

    action = forms.CharField()
    revision = forms.IntegerField()
    start = forms.IntegerField(required=False, min_value=0, max_value=2**31 - 1)
    end = forms.IntegerField(required=False, min_value=0, max_value=2**31 - 1)
    id = forms.IntegerField(required=False, min_value=0, max_value=2**63 - 1)
    text = forms.CharField(required=False)


class ProjectForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        help_text=_("A Taguette project (.sqlite3), a REFI-QDA project (.qdpx), or its codebook (.qdc)."),
    )
    project_name = forms.CharField(
        label=_("Project"),
        required=False,
        max_length=200,
        help_text=_("Only if a Taguette file holds several."),
    )
    has_no_names = forms.BooleanField(
        label=_("Names have already been replaced: show it to coders without a review"), required=False
    )

    def clean_file(self) -> Any:
        if self.cleaned_data["file"].name.lower().endswith((".csv", ".tsv", ".xlsx", ".xls", ".ods")):
            raise forms.ValidationError(_("That is a table. Preview and import it with the link below."))
        if self.cleaned_data["file"].size > MAX_UPLOAD_BYTES:
            cause = _("The file is larger than %d MB. Export it without its sound and video.")
            raise forms.ValidationError(cause % (MAX_UPLOAD_BYTES // MB))
        return self.cleaned_data["file"]
