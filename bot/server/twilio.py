"""Twilio's routes: the voice webhook, the stream, and what happens to the caller after it."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlencode

import structlog
from aiohttp import WSCloseCode, WSMsgType, web

from bot.server.state import NextStep
from bot.server.switchboard import Switchboard
from bot.server.tokens import StreamToken, Tokens
from telephony.errors import ProtocolError
from telephony.events import Command, Event, HangUp, Started, Transfer
from telephony.twilio import numbers, signature, twiml
from telephony.twilio.stream import Stream

_START_WITHIN_S = 10
_LARGEST_MESSAGE_BYTES = 128 * 1024
_LONGEST_CALL_ID = 64

log = structlog.get_logger()


class TwilioRoutes:
    def __init__(self, switchboard: Switchboard, public_url: str, auth_token: str | None) -> None:
        self._switchboard, self._public_url, self._auth_token = switchboard, public_url, auth_token
        self._stream_url = public_url.replace("http", "ws", 1) + "/twilio/stream"
        self._tokens = Tokens(auth_token)
        self._sockets: set[web.WebSocketResponse] = set()

    def add_to(self, app: web.Application) -> None:
        app.router.add_post("/twilio/voice", self._voice)
        app.router.add_get("/twilio/stream", self._stream)
        app.router.add_get("/twilio/stream/", self._stream)
        app.router.add_post("/twilio/next", self._next)
        app.router.add_post("/twilio/dialled", self._dialled)

    async def close_streams(self) -> None:
        """Twilio then asks what to do with each caller, and is given the fallback."""
        await asyncio.gather(*(socket.close(code=WSCloseCode.GOING_AWAY) for socket in list(self._sockets)))

    async def _voice(self, request: web.Request) -> web.Response:
        call_id, form = await self._webhook(request)
        if not self._switchboard.admission.reserve(call_id):
            log.warning("call diverted", calls=self._switchboard.admission.calls)
            return self._hand_over(form, None)
        dialled = str(form.get("To"))
        token = StreamToken(call_id, self._switchboard.language_by_number.get(dialled))
        if self._switchboard.campaign_apology(dialled):
            caller = self._tokens.disguise(numbers.caller_of(form) or call_id)
            token = replace(token, campaign_number=dialled, caller=caller)
        parameters = {"token": self._tokens.sign(token)}
        return _xml(twiml.connect(self._stream_url, parameters, self._public_url + "/twilio/next"))

    async def _next(self, request: web.Request) -> web.Response:
        call_id, form = await self._webhook(request)
        return self._hand_over(form, await self._switchboard.state.next_step(call_id))

    async def _dialled(self, request: web.Request) -> web.Response:
        _, form = await self._webhook(request)
        log.info("transfer ended", status=form.get("DialCallStatus"))
        prompts = self._switchboard.script.prompts
        busy = (prompts.get(request.query.get("language", "")) or prompts[self._default_language(form)])["busy"]
        return _xml(twiml.hang_up(None if twiml.was_answered(form) else busy))

    def _hand_over(self, form: Mapping[str, object], step: NextStep | None) -> web.Response:
        step = step or NextStep(self._default_language(form))
        if apology := self._switchboard.campaign_apology(str(form.get("To")), step.language):
            return _xml(twiml.hang_up(None if step.ending else apology))
        script = self._switchboard.script
        prompts = script.prompts[step.language]
        afterwards = f"{self._public_url}/twilio/dialled?{urlencode({'language': step.language})}"
        match step.ending:
            case HangUp():
                return _xml(twiml.hang_up())
            case Transfer(number):
                return _xml(twiml.dial(number, afterwards))
            case None if script.agent:
                return _xml(twiml.dial(script.agent, afterwards, first=prompts["transfer"]))
            case _:
                return _xml(twiml.hang_up(prompts["trouble"]))

    def _default_language(self, form: Mapping[str, object]) -> str:
        return self._switchboard.language_by_number.get(str(form.get("To")), self._switchboard.language.current)

    async def _webhook(self, request: web.Request) -> tuple[str, Mapping[str, object]]:
        if request.content_type != "application/x-www-form-urlencoded":
            self._check_signature(request, self._public_url + request.raw_path, {})
            raise web.HTTPBadRequest(text="Expected a form.")
        try:
            form = await request.post()
        except (UnicodeError, LookupError):
            raise web.HTTPBadRequest(text="The form is not UTF-8.") from None
        call_id = str(form.get("CallSid", ""))
        _name_in_log(call_id, for_campaign=bool(self._switchboard.campaign_apology(str(form.get("To")))))
        self._check_signature(request, self._public_url + request.raw_path, form)
        if not 0 < len(call_id) <= _LONGEST_CALL_ID:
            raise web.HTTPBadRequest(text="CallSid is missing or too long.")
        return call_id, form

    def _check_signature(self, request: web.Request, url: str, form: Mapping[str, object]) -> None:
        given = request.headers.get(signature.HEADER, "")
        if self._auth_token and not signature.is_signed(self._auth_token, given, url, form):
            log.warning("bad signature", checked_against=url, cure="check TWILIO_AUTH_TOKEN and --public-url")
            raise web.HTTPForbidden(text="Bad signature.")

    async def _stream(self, request: web.Request) -> web.WebSocketResponse:
        self._check_signature(request, self._stream_url, {})
        socket = web.WebSocketResponse(timeout=2, max_msg_size=_LARGEST_MESSAGE_BYTES, compress=False)
        await socket.prepare(request)
        stream = Stream()
        events = _events(socket, stream)
        try:
            token = await self._admit(events)
        except ProtocolError as error:
            log.warning("stream refused", reason=str(error))
            await socket.close(code=WSCloseCode.POLICY_VIOLATION)
            return socket
        commands: asyncio.Queue[Command] = asyncio.Queue()
        sending = asyncio.create_task(_send(socket, stream, commands))
        self._sockets.add(socket)
        try:
            await self._switchboard.take_call(token, events, commands.put_nowait)
        finally:
            self._sockets.discard(socket)
            sending.cancel()
            await socket.close()
        return socket

    async def _admit(self, events: AsyncIterator[Event]) -> StreamToken:
        started = None
        with suppress(TimeoutError):
            started = await asyncio.wait_for(anext(events, None), _START_WITHIN_S)
        if not isinstance(started, Started):
            raise ProtocolError("no start message")
        token = self._tokens.read(started.parameters.get("token", ""), started.carrier_call_id)
        may_be_for_campaign = token.campaign_number if token else self._switchboard.desk
        _name_in_log(started.carrier_call_id, for_campaign=bool(may_be_for_campaign))
        if not token or not await self._switchboard.state.claim_token(token.nonce):
            raise ProtocolError("the token is forged, expired, used, or another call's")
        return token


def _name_in_log(call_id: str, for_campaign: bool) -> None:
    """The carrier can turn a call's id into a participant's number, and a log cannot be erased from."""
    structlog.contextvars.bind_contextvars(call=None if for_campaign else call_id[:_LONGEST_CALL_ID])


async def _events(socket: web.WebSocketResponse, stream: Stream) -> AsyncIterator[Event]:
    async for message in socket:
        if message.type is not WSMsgType.TEXT:
            raise ProtocolError("a message is binary or too large")
        if event := stream.read(message.data):
            yield event


async def _send(socket: web.WebSocketResponse, stream: Stream, commands: "asyncio.Queue[Command]") -> None:
    # The reading side notices a closed socket, and ends the call.
    with suppress(ConnectionError):
        while True:
            for text in stream.write(await commands.get()):
                await socket.send_str(text)


def _xml(document: str) -> web.Response:
    return web.Response(text=document, content_type="text/xml")
