"""Who is let in: a page that came from this server, under one of its names, with the token."""

import hmac
import secrets
import socket
import time
from ipaddress import ip_address
from urllib.parse import urlsplit

from aiohttp import web

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
TICKET_LIFE = 60.0
"""s that a browser gets to start."""


class Door:
    def __init__(self, host: str, bound: str, port: int, *, ticket: str = "") -> None:
        """`host` is what the user named, and `bound` the IP address that it came to."""
        self._ticket, self._expiry = ticket, time.monotonic() + TICKET_LIFE
        self._token = secrets.token_urlsafe(24)
        address, machine = ip_address(bound), socket.gethostname().lower()
        self._private = address.is_loopback
        self._names = {"localhost", host.lower()}
        if not self._private:
            self._names |= {machine, f"{machine.partition('.')[0]}.local"}
        name = machine if address.is_unspecified else f"[{host}]" if ":" in host else host
        self.url = f"http://{name}:{port}/?token={self._token}"

    def check_site(self, request: web.Request) -> None:
        """Refuse another site's page, even one whose name has been pointed at this machine."""
        host = request.headers.get("Host", "")
        if not self._is_ours(host):
            raise web.HTTPForbidden(text="The console has no such name. Use its IP address.")
        if request.headers.get("Origin") not in (None, f"http://{host}"):
            raise web.HTTPForbidden(text="The console does not answer another site's page.")

    def redeem_ticket(self, request: web.Request) -> None:
        """Send the first to show the ticket on to the address with the token."""
        if (
            self._ticket
            and time.monotonic() < self._expiry
            and _shows(request, "ticket", self._ticket)
        ):
            self._ticket = ""
            raise web.HTTPSeeOther(f"/?token={self._token}")

    def check_token(self, request: web.Request) -> None:
        if not _shows(request, "token", self._token):
            raise web.HTTPForbidden(
                text="Open the whole address that the console printed. Its token is new each time."
            )

    def _is_ours(self, host: str) -> bool:
        """Any port will do, since a tunnel changes it. An IP address cannot be rebound."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or ip_address(name).is_loopback or not self._private
        except ValueError:
            return False


def _shows(request: web.Request, name: str, secret: str) -> bool:
    return hmac.compare_digest(
        request.query.get(name, "").encode(errors="replace"), secret.encode()
    )
