"""Settings for signing in and for e-mail."""

import environ

_env = environ.Env()

# Such as smtp+tls://user:password@mail.example.org:587. Without it no mail is sent, and the pages say so.
EMAIL_URL = _env.str("EMAIL_URL", "")
globals().update(_env.email_url_config(EMAIL_URL or "dummymail://"))
DEFAULT_FROM_EMAIL = _env.str("EMAIL_FROM", "Hybrid Market <no-reply@localhost>")
EMAIL_TIMEOUT = 30

ACCOUNT_APPS = ["allauth", "allauth.account", "allauth.mfa"]

AUTH_USER_MODEL = "studies.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_ADAPTER = "participants.account_adapter.AccountAdapter"
# Joining an event asks for a verified address; signing in does not, so that it works with no mail server.
ACCOUNT_EMAIL_VERIFICATION = "optional"
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
MFA_ALLOW_UNVERIFIED_EMAIL = True
MFA_TOTP_ISSUER = "Hybrid Market"
MFA_TOTP_TOLERANCE = 1
ACCOUNT_SESSION_REMEMBER = True
# A lab room signs up from one address, all in the same minute.
ACCOUNT_RATE_LIMITS = {"signup": "200/m/ip", "login": "300/m/ip", "login_failed": "100/m/ip,5/5m/key"}
