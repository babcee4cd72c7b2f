"""The TwiML documents that start, hand over and end a call."""

from collections.abc import Mapping
from urllib.parse import quote

from twilio.twiml.voice_response import VoiceResponse

from telephony.line import Prompt

# Twilio's basic voices speak five languages, and a voice that does not match its language fails.
_VOICES = {
    "en-US": ("en-US", "Polly.Joanna"),
    "en-AU": ("en-AU", "Polly.Nicole"),
    "en": ("en-GB", "Polly.Amy"),
    "cs": ("cs-CZ", "Google.cs-CZ-Standard-A"),
    "de": ("de-DE", "Polly.Marlene"),
    "es": ("es-ES", "Polly.Conchita"),
    "fr": ("fr-FR", "Polly.Celine"),
    "it": ("it-IT", "Polly.Carla"),
    "ko": ("ko-KR", "Polly.Seoyeon"),
    "nl": ("nl-NL", "Polly.Lotte"),
    "pl": ("pl-PL", "Polly.Ewa"),
    "pt": ("pt-PT", "Polly.Ines"),
    "ru": ("ru-RU", "Polly.Tatyana"),
    "zh": ("cmn-CN", "Polly.Zhiyu"),
}
# Twilio's limit.
_LONGEST_SIP_HEADERS = 1023


def connect(stream_url: str, parameters: Mapping[str, str], action_url: str) -> str:
    """Open a stream. However it ends, Twilio then asks `action_url` what to do with the caller."""
    response = VoiceResponse()
    stream = response.connect(action=action_url).stream(url=stream_url)
    for name, value in parameters.items():
        stream.parameter(name=name, value=value)
    return str(response)


def dial(
    target: str,
    action_url: str,
    ring_s: int,
    first: Prompt | None,
    headers: Mapping[str, str],
    announcement_url: str | None,
) -> str:
    """Ring a number or a SIP address. Twilio then tells `action_url` whether anyone answered."""
    response = _saying(first)
    if not target.startswith("+"):
        response.dial(action=action_url, timeout=ring_s).sip(target + _sip_headers(headers))
    elif announcement_url:
        response.dial(action=action_url, timeout=ring_s).number(target, url=announcement_url)
    else:
        response.dial(target, action=action_url, timeout=ring_s)
    return str(response)


def say(prompt: Prompt | None) -> str:
    return str(_saying(prompt))


def hang_up(first: Prompt | None = None) -> str:
    response = _saying(first)
    response.hangup()
    return str(response)


def was_answered(dial_result: Mapping[str, object]) -> bool:
    return dial_result.get("DialCallStatus") in ("completed", "answered")


def _saying(prompt: Prompt | None) -> VoiceResponse:
    response = VoiceResponse()
    if prompt and prompt.text:
        tag = prompt.language
        language, voice = _VOICES.get(tag) or _VOICES.get(tag.split("-")[0]) or (tag, None)
        response.say(prompt.text, language=language, voice=voice)
    return response


def _sip_headers(headers: Mapping[str, str]) -> str:
    """Twilio decodes these into the INVITE, so a line break is taken out and not merely encoded."""
    query = ""
    for name, value in headers.items():
        field = f"&{name}=" + quote("".join(c if c.isprintable() else " " for c in value), safe="")
        if len(query + field) <= _LONGEST_SIP_HEADERS:
            query += field
    return query.replace("&", "?", 1)
