import gc
import os

from django.core.asgi import get_asgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
pages = get_asgi_application()

from channels.auth import AuthMiddlewareStack  # noqa: E402
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from channels.security.websocket import AllowedHostsOriginValidator  # noqa: E402

from config.body_limit import with_body_limit  # noqa: E402
from markets.urls import socket_urlpatterns  # noqa: E402

application = ProtocolTypeRouter(
    {
        "http": with_body_limit(pages),
        "websocket": AllowedHostsOriginValidator(AuthMiddlewareStack(URLRouter(socket_urlpatterns))),
    }
)

# Load every view now, not during an event; then keep all that out of the collector's pauses.
get_resolver().url_patterns  # noqa: B018
gc.freeze()
