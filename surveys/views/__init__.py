from surveys.views.answering import survey_step

__all__ = ["survey_step"]
