"""Which account and region Twilio's REST API is asked as, and at what address."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlsplit

from telephony.errors import TelephonyError

DEFAULT_REGION = "us1"

# A region's API answers only at a host that names its edge too.
_EDGES = {"ie1": "dublin", "au1": "sydney"}


@dataclass(frozen=True)
class Credentials:
    sid: str
    token: str = field(repr=False)
    # Each of these is empty if there is none.
    api_url: str
    region: str
    edge: str

    @classmethod
    def from_environment(cls, environment: Mapping[str, str], region: str | None = None) -> Self:
        sid, token, api_url, usual_region, edge = (
            environment.get(f"TWILIO_{name}", "").strip()
            for name in ("ACCOUNT_SID", "AUTH_TOKEN", "API_URL", "REGION", "EDGE")
        )
        region, edge = (region or usual_region).strip().lower(), edge.lower()
        # No value is quoted, since the token may have been put in the wrong variable.
        if not re.fullmatch(r"AC[0-9a-fA-F]{32}", sid):
            raise TelephonyError(
                "Set TWILIO_ACCOUNT_SID to the Account SID in Twilio's console: AC and 32 more characters."
            )
        if not re.fullmatch(r"[!-~]+", token):
            raise TelephonyError("Set TWILIO_AUTH_TOKEN to the auth token in Twilio's console.")
        if api_url and not is_address(api_url, "https", "http"):
            raise TelephonyError("Unset TWILIO_API_URL, or set it to an address like https://api.twilio.com.")
        if not re.fullmatch("[a-z-]*", edge):
            raise TelephonyError("Unset TWILIO_EDGE, or set it to one of Twilio's edges, such as dublin.")
        if region not in ("", DEFAULT_REGION, *_EDGES) and not (edge and re.fullmatch("[a-z]{2}[0-9]", region)):
            raise TelephonyError("Set --region or TWILIO_REGION to us1, ie1 or au1. Another needs TWILIO_EDGE too.")
        return cls(sid, token, api_url, region, _EDGES.get(region, edge))

    @property
    def base_url(self) -> str:
        place = f"{self.edge}.{self.region or DEFAULT_REGION}." if self.edge else ""
        return self.api_url.rstrip("/") or f"https://api.{place}twilio.com"


def is_address(url: str, *schemes: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in schemes and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
