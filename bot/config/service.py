"""The keys of bot.yaml for the service that the bot calls."""

import ipaddress
from contextlib import suppress
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from bot.config.fields import Section


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def _service_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("Write an address such as https://api.example.com/intentline")
    if parts.username:
        raise ValueError("Leave the user name and password out. Requests are signed with INTENTLINE_SERVICE_SECRET")
    return url


class Service(Section):
    url: Annotated[str, AfterValidator(_service_url)]
    deadline_seconds: Annotated[float, Field(gt=0, le=25)] = 5
    # Whether requests name the caller's number and the dialled one.
    send_numbers: bool = False
    # Whether text messages go through it, and not through the carrier.
    send_texts: bool = False
    # The bot starts even if the secret is not set, and whatever needs the service then goes to a person.
    optional: bool = False
