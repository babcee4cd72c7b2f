"""The landing page, and each participant's own page, which its secret address opens."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from pathlib import Path

import structlog
from aiohttp import web

from bot.pages.prolific import arrival_of
from bot.pages.rendering import LONGEST_NATIVE_LANGUAGE, Visit, edition_for, step_of
from bot.pages.uploads import Uploads
from bot.terminal import printable
from collection import progress, roster, takes
from collection.desk import Desk
from collection.door import Attempts
from collection.errors import AlreadyJoined, CollectionError, Gone, NoPlace, NotNow
from collection.values import FINISHED, Arrival, Channel, Participant, Source, Stage

Handler = Callable[[Visit], Awaitable[web.Response]]

# For a whole campaign, since behind a proxy everyone has the same address.
_ARRIVALS_A_MINUTE = 300
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; media-src blob:; img-src data:; frame-ancestors 'none'; "
    "form-action 'self'; base-uri 'none'",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}

log = structlog.get_logger()


class ParticipantRoutes:
    def __init__(self, desk: Callable[[], Desk | None], attempts: Attempts) -> None:
        """There is no desk until the bot has a campaign."""
        self._find_desk, self._attempts, self._uploads = desk, attempts, Uploads()

    @property
    def _desk(self) -> Desk:
        if not (desk := self._find_desk()):
            raise web.HTTPNotFound
        return desk

    def add_to(self, app: web.Application) -> None:
        app.router.add_static("/collect/_static", Path(__file__).parent / "static")
        own = "/collect/{campaign}/{secret}"
        for method, path, handler in (
            *(("GET", f"/collect/{{campaign}}{slash}", self._land) for slash in ("", "/")),
            *(("POST", f"/collect/{{campaign}}{slash}", self._arrive) for slash in ("", "/")),
            ("GET", own, self._show),
            ("POST", own, self._act),
            ("GET", own + "/step", self._step),
            ("PUT", own + "/tasks/{task}", self._upload),
        ):
            app.router.add_route(method, path, self._answering(handler))

    def _answering(self, handler: Handler) -> Callable[[web.Request], Awaitable[web.Response]]:
        async def answer(request: web.Request) -> web.Response:
            if not (campaign := self._desk.campaigns.get(request.match_info["campaign"])):
                raise web.HTTPNotFound
            visit = Visit(request, campaign, edition_for(campaign, request))
            try:
                response = await handler(visit)
            except Gone:
                response = visit.message("bad_link", 404)
            except AlreadyJoined:
                response = visit.message("already_joined", 409)
            except NotNow:
                response = visit.message("not_possible", 409)
            except CollectionError as error:
                log.error("page failed", campaign=campaign.name, error=str(error))
                response = visit.message("page_trouble", 503)
            response.headers.update(_HEADERS)
            return response

        return answer

    async def _land(self, visit: Visit) -> web.Response:
        if not (arrival := arrival_of(visit.campaign, visit.request.query)):
            return visit.message("bad_link", 400)
        known = await self._desk.do(roster.returning, visit.campaign, arrival)
        return _to_own_page(visit, known) if known else await self._consent_form(visit, prolific=True)

    async def _arrive(self, visit: Visit) -> web.Response:
        if not (arrival := arrival_of(visit.campaign, visit.request.query)):
            return visit.message("bad_link", 400)
        if not await self._attempts.attempt(f"arrivals at {visit.campaign.name}", _ARRIVALS_A_MINUTE, 60):
            return visit.message("page_trouble", 429)
        known = await self._desk.do(roster.returning, visit.campaign, arrival)
        return await self._answer_form(visit, known or arrival, await _form(visit))

    async def _show(self, visit: Visit, notice: str | None = None) -> web.Response:
        visit, participant = await self._own(visit)
        # Someone whose language has been taken out of the campaign is owed for what they did.
        is_stranded = participant.stage is Stage.STARTED and participant.language not in visit.campaign.editions
        now = await self._desk.do(progress.finish if is_stranded else progress.advance, visit.campaign, participant)
        stage, prolific = now.participant.stage, participant.source is Source.PROLIFIC
        if stage in FINISHED or (stage is Stage.DECLINED and "language" not in visit.request.query):
            return visit.message(stage, progress=now, prolific=prolific)
        if stage is not Stage.STARTED:
            return await self._consent_form(visit, prolific)
        if not now.task or Channel.WEB not in now.consented:
            return visit.page("consent", languages=[visit.edition], progress=now)
        if notice is None and visit.request.query.get("heard") == "nothing":
            notice = "retake_silence"
        notice = notice or (now.task.retake_for and f"retake_{now.task.retake_for}")
        return visit.page("task", progress=now, step=step_of(now), notice=notice)

    async def _act(self, visit: Visit) -> web.Response:
        visit, participant = await self._own(visit)
        form = await _form(visit)
        match form.get("action"):
            case "withdraw":
                await self._desk.erase(participant)
                return visit.message("withdrawn", prolific=participant.source is Source.PROLIFIC)
            case "finish":
                await self._desk.do(progress.finish, visit.campaign, participant)
            case "skip":
                try:
                    await self._desk.do(progress.skip, visit.campaign, participant, form.get("task", ""))
                except NotNow:
                    return await self._show(visit, "not_possible")
            case _:
                return await self._answer_form(visit, participant, form)
        return _to_own_page(visit, participant)

    async def _step(self, visit: Visit) -> web.Response:
        visit, participant = await self._own(visit)
        return web.json_response({"step": step_of(await self._desk.do(progress.look, visit.campaign, participant))})

    async def _upload(self, visit: Visit) -> web.Response:
        visit, participant = await self._own(visit)
        if Channel.WEB not in (await self._desk.do(progress.look, visit.campaign, participant)).consented:
            raise NotNow("The participant has not consented.")
        if not (audio := await self._uploads.speech_in(visit.request)):
            await self._desk.do(takes.note_silence, participant)
            return web.json_response({"stored": False, "sample": None})
        sample = await self._desk.save(participant, visit.request.match_info["task"], audio, Channel.WEB)
        await self._desk.checked(sample)
        return web.json_response({"stored": True, "sample": sample.id})

    async def _consent_form(self, visit: Visit, prolific: bool) -> web.Response:
        if not (languages := await self._desk.do(roster.languages_with_places, visit.campaign)):
            return visit.message("full", prolific=prolific)
        asked = visit.request.query.get("language")
        if asked in visit.campaign.editions and asked not in languages:
            return visit.message("full", prolific=prolific)
        visit = replace(visit, edition=edition_for(visit.campaign, visit.request, languages))
        return visit.page("consent", languages=[visit.campaign.editions[language] for language in languages])

    async def _answer_form(self, visit: Visit, who: Arrival | Participant, form: Mapping[str, str]) -> web.Response:
        campaign, prolific = visit.campaign, who.source is Source.PROLIFIC
        known = who if isinstance(who, Participant) else None
        edition = campaign.editions.get(form.get("language", ""))
        if not edition or form.get("action") not in ("agree", "decline"):
            raise web.HTTPBadRequest(text="The form lacks its language or its action.")
        visit = replace(visit, edition=edition)
        if form["action"] == "decline":
            await self._desk.do(roster.decline, campaign, known)
            return _to_own_page(visit, known) if known else visit.message("declined", prolific=prolific)
        native = " ".join(printable(form.get("native_language", "")).split())
        started = known and known.stage is Stage.STARTED
        if not started and not 0 < len(native) <= LONGEST_NATIVE_LANGUAGE:
            return visit.page("consent", 400, languages=[edition], notice="native_language")
        # The page may have been opened before the text was changed, and only what was read can be agreed to.
        if form.get("consent") != campaign.consent_id(edition):
            return _to_own_page(visit, known) if started and known else await self._consent_form(visit, prolific)
        try:
            return _to_own_page(visit, await self._desk.do(roster.join, campaign, who, edition.language, native))
        except NoPlace:
            return visit.message("full", prolific=prolific)

    async def _own(self, visit: Visit) -> tuple[Visit, Participant]:
        secret = visit.request.match_info["secret"]
        if not secret.isalnum() or not (participant := await self._desk.do(roster.by_secret, visit.campaign, secret)):
            raise Gone("There is no such participant.")
        if participant.stage is Stage.DECLINED and "language" in visit.request.query:
            return visit, participant
        return replace(
            visit, edition=visit.campaign.editions.get(participant.language or "", visit.edition)
        ), participant


async def _form(visit: Visit) -> dict[str, str]:
    try:
        return {name: value for name, value in (await visit.request.post()).items() if isinstance(value, str)}
    except (ValueError, LookupError):
        raise web.HTTPBadRequest(text="The form cannot be read.") from None


def _to_own_page(visit: Visit, participant: Participant) -> web.Response:
    return web.Response(status=303, headers={"Location": f"{visit.root}{participant.campaign}/{participant.secret}"})
