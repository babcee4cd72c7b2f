"""Sending a text message through Twilio's Messages API.

Twilio's own client is not used, since it blocks, and has no limit on a request's whole time.
"""

from contextlib import suppress

import aiohttp

from telephony.errors import TelephonyError
from telephony.twilio.credentials import Credentials


async def send_text(credentials: Credentials, to: str, sender: str, text: str, within_s: float) -> None:
    """Tried once, since a second try might send it twice. No error quotes a number or the text."""
    url = f"{credentials.base_url}/2010-04-01/Accounts/{credentials.sid}/Messages.json"
    headers = {"Authorization": aiohttp.encode_basic_auth(credentials.sid, credentials.token)}
    form = {"To": to, "From": sender, "Body": text}
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(within_s), trust_env=True) as http,
            http.post(url, data=form, headers=headers, allow_redirects=False) as response,
        ):
            answer = {}
            with suppress(ValueError, TypeError):
                answer = dict(await response.json(content_type=None))
    except (aiohttp.ClientError, OSError, ValueError) as error:
        raise TelephonyError(f"Twilio gave no answer ({type(error).__name__}). It may yet send the text.") from None
    if response.status >= 400:
        code = f", error {answer['code']}" if isinstance(answer.get("code"), int) else ""
        raise TelephonyError(f"Twilio refused the text (HTTP {response.status}{code}).")
    if response.status >= 300 or not answer.get("sid"):
        raise TelephonyError("The answer was not Twilio's. Check any proxy, and TWILIO_API_URL.")
    if answer.get("status") in ("failed", "undelivered"):
        raise TelephonyError("Twilio could not send the text. Its messaging log says why.")
