import os

import django
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)

from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from channels.security.websocket import AllowedHostsOriginValidator  # noqa: E402
from channels.sessions import CookieMiddleware  # noqa: E402

from config.collector import calm_the_collector  # noqa: E402
from config.page_handler import PageHandler  # noqa: E402
from markets.urls import socket_urlpatterns  # noqa: E402

application = ProtocolTypeRouter(
    {
        "http": PageHandler(),
        "websocket": AllowedHostsOriginValidator(CookieMiddleware(URLRouter(socket_urlpatterns))),
    }
)

get_resolver().url_patterns  # noqa: B018 (load every view now, not during an event)
calm_the_collector()
