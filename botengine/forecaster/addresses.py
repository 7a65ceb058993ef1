"""HTTP that stays off private networks, whatever a name resolves to and wherever a redirect leads."""

import ipaddress
import socket
from collections.abc import Collection
from contextlib import suppress

import httpx
from django.utils.translation import gettext as _

from studies.errors import Refused

# IPv6 ranges that carry an IPv4 address in their last 32 bits: mapped, and NAT64.
_WRAPPING = (ipaddress.ip_network("::ffff:0:0/96"), ipaddress.ip_network("64:ff9b::/96"))
_GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")


class PrivateAddress(httpx.ConnectError):
    pass


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        if any(address in network for network in _WRAPPING):
            address = ipaddress.IPv4Address(int(address) & 0xFFFFFFFF)
        elif address not in _GLOBAL_UNICAST or address.sixtofour or address.teredo:
            return False
    return address.is_global and not address.is_multicast


def _port(url: httpx.URL) -> int:
    return url.port or (443 if url.scheme == "https" else 80)


def host_and_port(url: httpx.URL | str) -> str:
    url = httpx.URL(url)
    return f"[{url.host}]:{_port(url)}" if ":" in url.host else f"{url.host}:{_port(url)}"


def _is_listed(url: httpx.URL, allowed: Collection[str]) -> bool:
    return host_and_port(url) in {each.strip().lower() for each in allowed}


def private_server(address: str) -> Refused:
    message = _("%s is a private address. The operator can allow it in FORECASTER_PRIVATE_SERVERS.")
    return Refused(message % host_and_port(address))


def check_server_address(address: str, allowed: Collection[str] | None = None) -> None:
    """With `allowed`, also refuse what is private on its face. Names are checked when they are connected to."""
    try:
        url = httpx.URL(address)
        is_usable = url.scheme in ("http", "https") and bool(url.host) and _port(url) < 2**16
    except (httpx.InvalidURL, UnicodeError):
        is_usable = False
    if not is_usable:
        raise Refused(_("A server's address looks like https://api.example.org/v1."))
    if url.userinfo or url.query or url.fragment:
        raise Refused(_("Leave keys, passwords and anything after a ? out of the server's address."))
    with suppress(ValueError):
        is_private = url.host == "localhost" or not is_public(url.host)
        if is_private and allowed is not None and not _is_listed(url, allowed):
            raise private_server(address)


class PublicTransport(httpx.HTTPTransport):
    """Reaches public addresses, and the private servers named in `allowed` as host:port."""

    def __init__(self, allowed: Collection[str] = ()) -> None:
        # The pool knows a connection by its IP address, so a kept one could serve another name unverified.
        super().__init__(limits=httpx.Limits(max_keepalive_connections=0))
        self._allowed = allowed

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        url = request.url
        if _is_listed(url, self._allowed):
            return super().handle_request(request)
        name = url.raw_host.decode()
        try:
            found = socket.getaddrinfo(name, _port(url), type=socket.SOCK_STREAM)
        except (OSError, UnicodeError, OverflowError) as error:
            raise httpx.ConnectError("The name was not found.") from error
        addresses = [str(each[4][0]) for each in found]
        if not all(map(is_public, addresses)):
            raise PrivateAddress("The address is private.")
        # Connect to the address that was checked: a second look-up could give another.
        pinned = httpx.Request(
            request.method,
            url.copy_with(host=min(addresses, key=lambda address: ":" in address)),
            headers=request.headers,
            stream=request.stream,
            extensions={**request.extensions, "sni_hostname": name},
        )
        return super().handle_request(pinned)
