from django.urls import include, path

from participants.views import accounts, closing, consent, own, payments, people

_study = [
    path("consent/", consent.edit_consent, name="edit_consent"),
    path("consent/elements/", consent.consent_elements, name="consent_elements"),
    path("consent/<int:version>/", consent.consent_version, name="consent_version"),
    path("participants/", people.participants, name="participants"),
    path("participants/retry-mail/", people.retry_mail, name="retry_mail"),
    path("participants/<int:number>/", people.participant, name="participant"),
    path("participants/<int:number>/link/", people.new_link, name="new_personal_link"),
    path("participants/<int:number>/revoke/", people.revoke, name="revoke_access"),
    path("participants/<int:number>/withdraw/", people.withdraw_for, name="withdraw_for"),
    path("payments/", payments.payments, name="payments"),
    path("payments/<int:batch_id>/", payments.batch, name="batch"),
    path("payments/<int:batch_id>/file.<slug:extension>", payments.batch_file, name="batch_file"),
    path("payments/records.csv", closing.retained_payments, name="retained_payments"),
    path("settings/close/", closing.closing, name="close_study"),
    path("settings/close/consents.csv", closing.retained_consents, name="retained_consents"),
]

urlpatterns = [
    path("studies/<int:study_id>/", include(_study)),
    path("consents/<int:consent_id>/", consent.signed_consent, name="signed_consent"),
    path("me/<int:participant_id>/", own.my_data, name="my_data"),
    path("me/<int:participant_id>/download/", own.download_my_data, name="download_my_data"),
    path("me/<int:participant_id>/withdraw/", own.withdraw_myself, name="withdraw"),
    path("p/<slug:token>/", accounts.personal_link, name="personal_link"),
    path("accounts/", accounts.account, name="account"),
    # In front of allauth's own, at the same addresses.
    path("accounts/password/reset/", accounts.reset_password),
    path("accounts/email/", accounts.manage_addresses),
]
