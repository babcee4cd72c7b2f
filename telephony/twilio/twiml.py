"""The TwiML documents that start, hand over and end a call."""

from collections.abc import Mapping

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


def connect(stream_url: str, parameters: Mapping[str, str], action_url: str) -> str:
    """Open a stream. However it ends, Twilio then asks `action_url` what to do with the caller."""
    response = VoiceResponse()
    stream = response.connect(action=action_url).stream(url=stream_url)
    for name, value in parameters.items():
        stream.parameter(name=name, value=value)
    return str(response)


def dial(number: str, action_url: str, first: Prompt | None = None) -> str:
    """Ring a number. Twilio then tells `action_url` whether anyone answered."""
    response = _saying(first)
    response.dial(number, action=action_url)
    return str(response)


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
