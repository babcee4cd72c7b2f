"""Messages put straight into a store, as a server would have kept them."""

from dataclasses import replace

from bot.records.messages import add_audio, add_message
from telephony.audio import Audio

CALLER = "+447700900123"


def store_message(store, text="Please ring me.", days_ago=0, has_audio=True, **columns):
    then = replace(store, clock=lambda: store.clock() - days_ago * 86400)
    name = add_message(then, text=text, **{"call": "c0", "language": "en-GB", "call_back": CALLER} | columns)
    if has_audio:
        add_audio(store, name, Audio.silence(1000))
    return name
