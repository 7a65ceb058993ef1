from participants.views.consent import consent_step

__all__ = ["consent_step"]
