from django import forms
from django.utils.translation import gettext_lazy as _


class ConsentTextForm(forms.Form):
    text = forms.CharField(
        label=_("Consent form"),
        widget=forms.Textarea({"rows": 24}),
        help_text=_("Markdown: “## ” starts a heading and “- ” a list. Replace everything in [[brackets]]."),
    )

    def clean_text(self) -> str:
        text = self.cleaned_data["text"].replace("\r\n", "\n")
        if "[[" in text:
            raise forms.ValidationError(_("Replace the parts in [[double brackets]] with your own details."))
        return text


class SignatureForm(forms.Form):
    text_hash = forms.CharField(widget=forms.HiddenInput)
    agrees = forms.BooleanField(label=_("I am 18 or older, I have read this form, and I agree to take part"))
    name = forms.CharField(
        label=_("Your full name, as your signature"),
        max_length=200,
        widget=forms.TextInput({"autocomplete": "name"}),
    )
