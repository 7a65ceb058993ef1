"""A study's API key is stored encrypted with the installation's secret, so a copy of the database lacks it."""

import base64
from typing import Any

from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from studies.errors import Refused


def _cipher() -> Any:
    from cryptography.fernet import Fernet

    return Fernet(base64.urlsafe_b64encode(salted_hmac(__name__, "API key", algorithm="sha256").digest()))


def seal(key: str) -> str:
    return _cipher().encrypt(key.encode()).decode() if key else ""


def unseal(sealed: str) -> str:
    from cryptography.fernet import InvalidToken

    try:
        return _cipher().decrypt(sealed).decode() if sealed else ""
    except InvalidToken:
        raise Refused(_("The installation's secret has changed, so enter the API key again.")) from None
