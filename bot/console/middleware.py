"""What every request to the console must pass."""

import asyncio
from contextlib import suppress
from urllib.parse import unquote, urlencode

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler, Middleware

from bot.config.service import is_loopback
from bot.console.logins import NAME, Logins

LOGIN_COOKIE, NAME_COOKIE = "intentline_login", "intentline_reviewer"
USER = web.RequestKey("user", str)

_USUAL_NAME = "me"
_OPEN_PATHS = ("/login", "/static/console.css")
_OF_A_PROXY = (hdrs.FORWARDED, hdrs.X_FORWARDED_FOR, hdrs.X_FORWARDED_HOST, "X-Real-IP")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'; form-action 'self'; "
    "base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guard(logins: Logins) -> Middleware:
    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        acts = request.method not in (hdrs.METH_GET, hdrs.METH_HEAD) or hdrs.UPGRADE in request.headers
        if acts and not _is_from_our_page(request):
            raise web.HTTPForbidden(
                text="That request did not come from the console's own pages. A proxy must pass the Host header on."
            )
        if not logins.users:
            if not _is_local(request):
                raise web.HTTPForbidden(text="The console has no logins, so it answers only at a loopback address.")
            name = unquote(request.cookies.get(NAME_COOKIE, ""))
            request[USER] = name if NAME.fullmatch(name) else _USUAL_NAME
        elif user := await asyncio.to_thread(logins.user_of, request.cookies.get(LOGIN_COOKIE, "")):
            request[USER] = user
        elif request.path not in _OPEN_PATHS:
            if acts or "text/html" in request.headers.get(hdrs.ACCEPT, ""):
                raise web.HTTPSeeOther("/login?" + urlencode({"next": "/" if acts else request.path_qs}))
            raise web.HTTPUnauthorized(text="Log in at /login.")
        return await handler(request)

    return check


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    response.headers[hdrs.CACHE_CONTROL] = "no-cache" if request.path.startswith("/static/") else "no-store"


def _is_from_our_page(request: web.Request) -> bool:
    """A browser names the page behind every form and socket, and no page can forge that."""
    return request.headers.get(hdrs.ORIGIN, "").lower().partition("://")[2] == request.host.lower() != ""


def _is_local(request: web.Request) -> bool:
    """Another name may be a stranger's that has been pointed at this machine, and a proxy brings in the world."""
    with suppress(ValueError):
        return is_loopback(f"//{request.host}") and not any(header in request.headers for header in _OF_A_PROXY)
    return False
