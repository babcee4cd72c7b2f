"""The signed, short-lived token that lets one stream in for one call."""

import hmac
import secrets
from dataclasses import asdict, dataclass, field

from itsdangerous import BadData, URLSafeTimedSerializer

TOKEN_LIFE_S = 60


@dataclass(frozen=True)
class StreamToken:
    carrier_call_id: str
    # Set if the number dialled decides the language.
    language: str | None
    # For a call to a campaign: the number dialled, and a pseudonym of the caller's.
    campaign_number: str | None = None
    caller: str = ""


@dataclass(frozen=True)
class CallNumbers:
    """Signed apart from the token, which the previous release's servers could not read if it had more fields."""

    # In E.164. None if it is withheld, or is no telephone number.
    caller: str | None = field(default=None, repr=False)
    dialled: str | None = None


class Tokens:
    def __init__(self, secret: str | None) -> None:
        """Servers that share a secret accept each other's tokens."""
        self._secret = secret.encode() if secret else secrets.token_bytes()
        self._serialiser = URLSafeTimedSerializer(self._secret, salt="intentline stream token 1")
        self._of_numbers = URLSafeTimedSerializer(self._secret, salt="intentline call numbers 1")

    def pseudonym(self, number: str) -> str:
        return hmac.new(self._secret, f"caller {number}".encode(errors="replace"), "sha256").hexdigest()[:16]

    def sign(self, token: StreamToken) -> str:
        return self._serialiser.dumps(asdict(token))

    def read(self, signed: str, carrier_call_id: str) -> StreamToken | None:
        """None if it is forged, expired, or meant for another call."""
        try:
            token = StreamToken(**self._serialiser.loads(signed, max_age=TOKEN_LIFE_S))
        except (BadData, UnicodeError):
            return None
        return token if token.carrier_call_id == carrier_call_id else None

    def sign_numbers(self, numbers: CallNumbers, carrier_call_id: str) -> str:
        return self._of_numbers.dumps([carrier_call_id, numbers.caller, numbers.dialled])

    def read_numbers(self, signed: str, carrier_call_id: str) -> CallNumbers:
        """Both are unknown if they are missing, forged or another call's. The token's life limits theirs."""
        try:
            call, caller, dialled = self._of_numbers.loads(signed)
        except (BadData, UnicodeError):
            return CallNumbers()
        return CallNumbers(caller, dialled) if call == carrier_call_id else CallNumbers()
