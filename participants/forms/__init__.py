from participants.forms.signing import EligibilityForm

__all__ = ["EligibilityForm"]
