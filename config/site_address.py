"""The settings that follow from the address at which people reach the site."""

from typing import Any
from urllib.parse import urlsplit

LOOPBACK = ["127.0.0.1", "localhost", "[::1]"]


def as_in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def settings_for_url(url: str) -> dict[str, Any]:
    address = urlsplit(url)
    https = address.scheme == "https"
    return {
        "SITE_URL": url,
        "ALLOWED_HOSTS": [as_in_url(address.hostname or ""), *LOOPBACK],
        "CSRF_TRUSTED_ORIGINS": [f"{address.scheme}://{address.netloc}"],
        "SESSION_COOKIE_SECURE": https,
        "CSRF_COOKIE_SECURE": https,
        "SECURE_SSL_REDIRECT": https,
        "SECURE_REDIRECT_EXEMPT": ["^healthz$"],
        "SECURE_HSTS_SECONDS": 365 * 24 * 3600 * https,
        "SECURE_HSTS_INCLUDE_SUBDOMAINS": https,
        "SECURE_HSTS_PRELOAD": https,
    }
