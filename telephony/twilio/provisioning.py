"""Pointing one of an account's numbers at a server, through Twilio's REST API."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from twilio.base.exceptions import TwilioException
from twilio.http.http_client import TwilioHttpClient
from twilio.rest import Client

from telephony.errors import TelephonyError
from telephony.twilio.credentials import DEFAULT_REGION, Credentials, is_address

TIMEOUT_SECONDS = 20.0

# The client does not check that a body is JSON of the shape that it expects.
_GARBLED = (ValueError, TypeError, AttributeError)


@dataclass(frozen=True)
class SettingChange:
    setting: str
    old: str | None
    new: str


@dataclass(frozen=True)
class NumberUpdate:
    number_sid: str
    changes: tuple[SettingChange, ...]
    # The region whose copy of the number's settings its calls go by. None if Twilio would not say.
    routed_to: str | None
    is_trial: bool


def webhook_settings(public_url: str, fallback_url: str | None = None) -> dict[str, str]:
    """What a number must have for its calls to reach the server, under the names that Twilio gives them."""
    if not is_address(public_url, "https"):
        raise TelephonyError(
            f"Twilio streams calls only over TLS, so {public_url} will not do. Give an https address with --public-url."
        )
    if fallback_url is not None and not is_address(fallback_url, "https", "http"):
        raise TelephonyError("Give --fallback-url a whole address, such as https://backup.example.com/sorry.xml.")
    return {
        "voice_url": f"{public_url}/twilio/voice",
        "voice_method": "POST",
        "status_callback": f"{public_url}/twilio/status",
        "status_callback_method": "POST",
        "voice_fallback_url": fallback_url or f"{public_url}/twilio/fallback",
        "voice_fallback_method": "POST",
    }


class Account:
    """One region of an account. Each has its own auth token, and its own copy of a number's settings."""

    def __init__(self, credentials: Credentials) -> None:
        self._token, self._is_region_chosen = credentials.token, bool(credentials.region)
        self.region = credentials.region or DEFAULT_REGION
        self._client = Client(credentials.sid, self._token, http_client=TwilioHttpClient(timeout=TIMEOUT_SECONDS))
        self._client.edge = self._client.region = None
        if credentials.api_url:
            self._client.api.base_url = self._client.routes.base_url = credentials.api_url
        elif credentials.edge:
            self._client.edge, self._client.region = credentials.edge, self.region

    @classmethod
    def from_environment(cls, environment: Mapping[str, str], region: str | None = None) -> Self:
        return cls(Credentials.from_environment(environment, region))

    @property
    def host(self) -> str | None:
        return urlsplit(str(self._client.get_hostname(self._client.api.base_url))).hostname

    def plan(self, number: str, settings: Mapping[str, str]) -> NumberUpdate:
        """Which of the settings differ from those that the number has. Nothing is changed."""
        with self._explained("Nothing was changed."):
            # The filter also matches longer numbers that contain this one.
            matches = self._client.incoming_phone_numbers.stream(phone_number=number)
            found = next((match for match in matches if match.phone_number == number), None)
        if found is None:
            raise TelephonyError(
                f"This Twilio account has no number {number}. Look under Phone Numbers in Twilio's console; "
                "a subaccount's number needs that subaccount's TWILIO_ACCOUNT_SID and TWILIO_AUTH_TOKEN."
            )
        routed_to = self._region_of(number)
        # Whoever names a region may be preparing it, before the number is routed there.
        if routed_to not in (None, self.region) and not self._is_region_chosen:
            raise TelephonyError(
                f"Calls to {number} are routed to the region {routed_to}, which has its own copy of the number's "
                f"settings. Set TWILIO_AUTH_TOKEN to that region's auth token, and add --region {routed_to}. "
                "Nothing was changed."
            )
        if found.trunk_sid:
            raise TelephonyError(
                f"{number} is attached to the SIP trunk {found.trunk_sid}, so Twilio would ignore these URLs. "
                "Remove it from that trunk's numbers in Twilio's console, and run this again."
            )
        if found.voice_application_sid:
            raise TelephonyError(
                f"{number} is attached to the TwiML application {found.voice_application_sid}, so Twilio would ignore "
                "these URLs. Set its voice configuration to Webhook in Twilio's console, and run this again."
            )
        changes = (SettingChange(setting, getattr(found, setting) or None, new) for setting, new in settings.items())
        return NumberUpdate(
            found.sid, tuple(change for change in changes if change.old != change.new), routed_to, self._is_trial()
        )

    def apply(self, plan: NumberUpdate) -> None:
        with self._explained("The change may or may not have been made; --dry-run shows which."):
            self._client.incoming_phone_numbers(plan.number_sid).update(**{c.setting: c.new for c in plan.changes})

    def _region_of(self, number: str) -> str | None:
        try:
            return str(self._client.routes.v2.phone_numbers(number).fetch().voice_region or DEFAULT_REGION).lower()
        except TwilioException as error:
            # A number that was never given a region has no entry.
            return DEFAULT_REGION if _refusal(error)[0] == 404 else None
        except (OSError, *_GARBLED):
            return None

    def _is_trial(self) -> bool:
        with suppress(TwilioException, OSError, *_GARBLED):
            return bool(self._client.api.v2010.account.fetch().type == "Trial")
        return False

    @contextmanager
    def _explained(self, outcome: str) -> Iterator[None]:
        host = self.host
        garbled = f"The answer from {host} was not Twilio's. Check any proxy, and TWILIO_API_URL. {outcome}"
        try:
            yield
        except OSError:
            raise TelephonyError(
                f"No answer came from {host}. Check the network and any proxy, and try again. {outcome}"
            ) from None
        except _GARBLED:
            raise TelephonyError(garbled) from None
        except TwilioException as error:
            status, reason = _refusal(error)
            if status == 401:
                message = (
                    "Twilio refused the credentials. Check TWILIO_ACCOUNT_SID and TWILIO_AUTH_TOKEN. Each region has "
                    f"its own token, and this was {self.region}; --region names another."
                )
            elif status == 429 or status >= 500:
                message = f"Twilio is busy or in trouble (HTTP {status}). Try again in a few minutes. {outcome}"
            elif status >= 400:
                reason = reason.replace(self._token, "[token]").rstrip(".")
                message = f"Twilio refused the request (HTTP {status}): {reason}. Fix that, and try again."
            else:
                message = garbled
            raise TelephonyError(message) from None


def _refusal(error: Exception) -> tuple[int, str]:
    """The HTTP status, or 0 if there is none, and Twilio's reason."""
    if status := getattr(error, "status", None):
        return int(status), str(getattr(error, "msg", None) or getattr(error, "title", "no reason given"))
    # A failed listing raises the base exception, with the response as its last argument.
    response = error.args[-1]
    try:
        reason = str(json.loads(response.text)["message"])
    except (ValueError, LookupError, TypeError, AttributeError):
        reason = "no reason given"
    return getattr(response, "status_code", 0), reason
