"""Twilio's webhooks. Any of them may come twice, late or never."""

import asyncio
import re
import time
from dataclasses import dataclass, replace

import structlog
from aiohttp import web

from bot import metrics
from bot.records.callers import stored_form
from bot.records.updates import CallOutcome, RecordUpdate
from bot.server.call_handler import CallHandler
from bot.server.carriers.twilio.clips import ClipRoutes
from bot.server.carriers.twilio.handover import Handover
from bot.server.carriers.twilio.streams import Streams, check_signature, name_in_log
from bot.server.state import NextStep
from bot.server.tokens import CallNumbers, StreamToken, Tokens
from telephony.twilio import numbers, twiml
from telephony.twilio.stream import is_call_id

_BODY_WITHIN_S = 10
_MOST_OFFERS = 4
_CLIP_S = 3
_LAST_STATUSES = ("completed", "busy", "no-answer", "failed", "canceled")

log = structlog.get_logger()


@dataclass(frozen=True)
class _Webhook:
    call: str
    # None if what was dialled is no telephone number.
    number: str | None
    form: dict[str, str]

    @property
    def dialled(self) -> str:
        return self.number or self.form.get("To", "")

    @property
    def caller(self) -> str | None:
        return numbers.caller_number(self.form.get("From", ""), self.dialled)


class TwilioRoutes:
    def __init__(self, call_handler: CallHandler, public_url: str, auth_token: str | None) -> None:
        self._call_handler, self._public_url, self._auth_token = call_handler, public_url, auth_token
        self._tokens = Tokens(auth_token or call_handler.state.secret)
        self.clips = ClipRoutes(call_handler, public_url)
        self.streams = Streams(
            call_handler, self._tokens, public_url.replace("http", "ws", 1) + "/twilio/stream", auth_token
        )

    def add_to(self, app: web.Application) -> None:
        for handler in (self._voice, self._next, self._dialled, self._announce, self._status, self._fallback):
            app.router.add_post(f"/twilio/{handler.__name__.lstrip('_')}", handler)
        app.router.add_get("/twilio/stream", self.streams.handle)
        app.router.add_get("/twilio/stream/", self.streams.handle)
        self.clips.add_to(app)

    async def _voice(self, request: web.Request) -> web.Response:
        hook = await self._webhook(request)
        self._open_record(hook)
        return self._offer_stream(hook, 0)

    def _offer_stream(self, hook: _Webhook, refused: int) -> web.Response:
        handler = self._call_handler
        for_campaign = bool(handler.campaign_apology(hook.dialled))
        if refused >= _MOST_OFFERS or not handler.finds_room(hook.call):
            log.warning("call diverted", calls=handler.admission.calls)
            metrics.CALLS.labels("campaign" if for_campaign else "bot", CallOutcome.DIVERTED).inc()
            return self._hand_over(hook, None, CallOutcome.DIVERTED)
        token = StreamToken(hook.call, handler.config.language_on(hook.dialled))
        if for_campaign:
            caller = self._tokens.pseudonym(hook.caller or hook.call)
            token = replace(token, campaign_number=hook.dialled, caller=caller)
        parameters = {"token": self._tokens.sign(token)}
        if not for_campaign:
            parameters["numbers"] = self._tokens.sign_numbers(CallNumbers(hook.caller, hook.number), hook.call)
        action = f"{self._public_url}/twilio/next" + f"?refused={refused}" * bool(refused)
        return _xml(twiml.connect(self.streams.url, parameters, action))

    async def _next(self, request: web.Request) -> web.Response:
        hook = await self._webhook(request)
        step = await self._call_handler.state.next_step(hook.call)
        if hook.form.get("CallStatus") in _LAST_STATUSES:
            self._call_handler.admission.await_carrier(hook.call, 0)
            return _xml(twiml.hang_up())
        # The stream met a server that was full, stopping or gone, and may meet another next time.
        if not step and await self._call_handler.state.never_connected(hook.call):
            refused = request.query.get("refused", "0")
            return self._offer_stream(hook, int(refused) + 1 if re.fullmatch("[0-9]", refused) else _MOST_OFFERS)
        return self._hand_over(hook, step)

    async def _dialled(self, request: web.Request) -> web.Response:
        handler, hook = self._call_handler, await self._webhook(request)
        status = hook.form.get("DialCallStatus")
        status = status if status in (*_LAST_STATUSES, "answered") else "failed"
        log.info("transfer ended", status=status)
        if status == "failed":
            log.warning("transfer failed", fix="check the number, and Twilio's geographic permissions for its country")
        metrics.TRANSFERS.labels(status).inc()
        handler.keep(RecordUpdate(hook.call, columns={"transfer_status": status}))
        if status in ("completed", "answered", "canceled"):
            handler.admission.await_carrier(hook.call, 0)
            return _xml(twiml.hang_up())
        last, step = request.query.get("attempt", ""), await handler.state.next_step(hook.call)
        attempt = int(last) + 1 if re.fullmatch("[0-9]{1,3}", last) else 1
        # After a restart the dialogue's choice is forgotten, so the fallback starts from its beginning.
        if not step and request.query.get("chosen") == "1":
            attempt = 0
        return self._hand_over(hook, step or NextStep(request.query.get("language", "")), attempt=attempt)

    async def _announce(self, request: web.Request) -> web.Response:
        """Asked on the leg to the person who has picked up, before the caller is joined to it."""
        hook = replace(await self._webhook(request), call=request.query.get("call", ""))
        step = await self._call_handler.state.next_step(hook.call)
        speech = self._handover(hook, step).announcement() if step else ()
        # Each clip is fetched only once those before it have been played.
        self._call_handler.admission.await_carrier(hook.call, _CLIP_S * len(speech[1:]))
        return _xml(twiml.say(speech))

    async def _status(self, request: web.Request) -> web.Response:
        hook = await self._webhook(request)
        if (status := hook.form.get("CallStatus")) in _LAST_STATUSES:
            duration = hook.form.get("CallDuration", "")
            columns = {
                "carrier_status": status,
                "carrier_duration_s": int(duration) if re.fullmatch("[0-9]{1,6}", duration) else None,
            }
            self._call_handler.keep(RecordUpdate(hook.call, None, columns, _ending(CallOutcome.INTERRUPTED)))
            self._call_handler.admission.await_carrier(hook.call, 0)
        return web.Response(status=204)

    async def _fallback(self, request: web.Request) -> web.Response:
        """Asked when any other request has failed, even the one that follows a transfer which went well."""
        hook = await self._webhook(request)
        log.warning("fallback requested", code=hook.form.get("ErrorCode", "")[:10])
        if twiml.was_answered(hook.form):
            return _xml(twiml.hang_up())
        self._open_record(hook)
        return self._hand_over(hook, await self._call_handler.state.next_step(hook.call))

    def _open_record(self, hook: _Webhook) -> None:
        handler = self._call_handler
        if handler.campaign_apology(hook.dialled):
            return
        stored = stored_form(hook.caller, handler.config.records.caller_numbers)
        opening = {"started_at": time.time(), "dialled": hook.dialled[:100], "caller": stored}
        handler.keep(RecordUpdate(hook.call, opening | {"language": handler.snapshot.language_for(hook.dialled)}))

    def _hand_over(
        self,
        hook: _Webhook,
        step: NextStep | None,
        unless_ended: CallOutcome = CallOutcome.INTERRUPTED,
        attempt: int = 0,
    ) -> web.Response:
        handler = self._call_handler
        # If the stream never opened, its place is still being kept.
        handler.admission.release(hook.call)
        if apology := handler.campaign_apology(hook.dialled, step.language if step else None):
            handler.admission.await_carrier(hook.call, 0)
            return _xml(twiml.hang_up(() if step and step.ending else self.clips.speech(apology)))
        handover = self._handover(hook, step or NextStep(""))
        left = handover.targets[attempt:]
        needs_us = left[1:] or (left and handover.is_announced)
        handler.admission.await_carrier(hook.call, handler.config.transfers.ring_seconds + 10 if needs_us else 0)
        handler.keep(RecordUpdate(hook.call, None, {"transferred_to": left[0]} if left else {}, _ending(unless_ended)))
        return _xml(handover.twiml(attempt, hook.form, hook.number))

    def _handover(self, hook: _Webhook, step: NextStep) -> Handover:
        snapshot = self._call_handler.snapshot
        step = replace(step, language=snapshot.language_for(hook.dialled, step.language))
        return Handover(snapshot, self.clips, self._public_url, hook.call, step)

    async def _webhook(self, request: web.Request) -> _Webhook:
        url = self._public_url + request.raw_path
        if request.content_type != "application/x-www-form-urlencoded":
            check_signature(request, self._auth_token, url, {})
            raise web.HTTPBadRequest(text="Expected a form.")
        try:
            posted = await asyncio.wait_for(request.post(), _BODY_WITHIN_S)
        except (UnicodeError, LookupError):
            raise web.HTTPBadRequest(text="The form is not UTF-8.") from None
        except (TimeoutError, ConnectionError):
            raise web.HTTPRequestTimeout from None
        form = {name: str(value) for name, value in posted.items()}
        own = [*self._call_handler.config.numbers, *(e.number for e in self._call_handler.locales if e.number)]
        hook = _Webhook(form.get("CallSid", ""), numbers.dialled_number(form.get("To", ""), own), form)
        name_in_log(hook.call, for_campaign=bool(self._call_handler.campaign_apology(hook.dialled)))
        check_signature(request, self._auth_token, url, posted)
        if not is_call_id(hook.call) or not form.get("To", "").isprintable():
            raise web.HTTPBadRequest(text="CallSid or To is missing or malformed.")
        return hook


def _ending(outcome: CallOutcome) -> dict[str, object]:
    return {"outcome": outcome, "ended_at": time.time()}


def _xml(document: str) -> web.Response:
    return web.Response(text=document, content_type="text/xml")
