import gc
import os

import django
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)

from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from channels.security.websocket import AllowedHostsOriginValidator  # noqa: E402
from channels.sessions import CookieMiddleware  # noqa: E402

from config.page_handler import PageHandler  # noqa: E402
from markets.urls import socket_urlpatterns  # noqa: E402

application = ProtocolTypeRouter(
    {
        "http": PageHandler(),
        "websocket": AllowedHostsOriginValidator(CookieMiddleware(URLRouter(socket_urlpatterns))),
    }
)

# Load every view now, not during an event. Then keep all that out of the collector's pauses, and make those
# rare: thousands of sockets are many long-lived objects for it to walk.
get_resolver().url_patterns  # noqa: B018
gc.freeze()
gc.set_threshold(50_000, 20, 100)
