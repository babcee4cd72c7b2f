"""The X-Twilio-Signature header."""

import hmac
from collections.abc import Mapping
from urllib.parse import urlsplit

from twilio.request_validator import RequestValidator

HEADER = "X-Twilio-Signature"


def sign(auth_token: str, url: str, form: Mapping[str, object]) -> str:
    return str(RequestValidator(auth_token).compute_signature(url, form))


def is_signed(auth_token: str, signature: str, url: str, form: Mapping[str, object]) -> bool:
    """Check a request against the public URL that Twilio was given, not the one that it reached us by."""
    return any(
        hmac.compare_digest(sign(auth_token, spelling, form).encode(), signature.encode(errors="replace"))
        for spelling in _spellings(url)
    )


def _spellings(url: str) -> set[str]:
    """Twilio may sign with or without the port, and a stream's address with or without a last slash.

    The SDK's own check never tries the slash, and takes the port of wss to be 80.
    """
    parts = urlsplit(url)
    host = parts.netloc.rpartition("@")[2].removesuffix(f":{parts.port}")
    port = parts.port or (443 if parts.scheme in ("https", "wss") else 80)
    paths = {parts.path}
    if parts.scheme in ("ws", "wss"):
        paths = {parts.path.rstrip("/"), parts.path.rstrip("/") + "/"}
    return {parts._replace(netloc=netloc, path=path).geturl() for netloc in (host, f"{host}:{port}") for path in paths}
