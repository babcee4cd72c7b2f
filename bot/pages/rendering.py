"""Turning a participant's situation into a page, in their language."""

import time
from dataclasses import dataclass
from pathlib import Path

from aiohttp import web
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bot.pages.prolific import COMPLETION_URL
from collection.campaign import LONGEST_TAKE_S, Campaign, Edition
from collection.desk import CHECK_WAIT_S
from collection.values import Channel, Progress, Stage
from nlu.labels import primary

LONGEST_NATIVE_LANGUAGE = 60

_CHECKED_WITHIN_S = CHECK_WAIT_S + 3
_RIGHT_TO_LEFT = ("ar", "fa", "he", "ps", "ur", "yi")
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


@dataclass(frozen=True)
class Visit:
    request: web.Request
    campaign: Campaign
    edition: Edition

    @property
    def root(self) -> str:
        """The way to /collect/. Links are relative, so that the pages work under any prefix that a proxy adds."""
        return "./" + "../" * (self.request.rel_url.raw_path.count("/") - 2)

    def page(self, template: str, status: int = 200, **values: object) -> web.Response:
        language = self.edition.language
        text = _TEMPLATES.get_template(f"{template}.html").render(
            {"notice": None, "progress": None, "code": None, "prolific": False} | values,
            campaign=self.campaign,
            edition=self.edition,
            t={name: prompt.text for name, prompt in self.edition.texts.items()},
            direction="rtl" if primary(language) in _RIGHT_TO_LEFT else "ltr",
            root=self.root,
            query=self.request.query,
            completion_url=COMPLETION_URL,
            longest_take_s=LONGEST_TAKE_S,
            longest_native_language=LONGEST_NATIVE_LANGUAGE,
        )
        return web.Response(text=text, status=status, content_type="text/html")

    def message(self, name: str, status: int = 200, **values: object) -> web.Response:
        """With the completion code of the same name, if there is one."""
        return self.page("message", status, message=name, code=self.campaign.completion_codes.get(name), **values)


def step_of(progress: Progress) -> str | None:
    """Changes whenever the page should. None while a sample is being checked, since loading the page would move on."""
    participant = progress.participant
    if participant.stage is not Stage.STARTED or Channel.WEB not in progress.consented:
        return participant.stage
    if progress.task:
        return f"{progress.task.id}.{progress.task.takes}"
    return None if time.time() < participant.seen_at + _CHECKED_WITHIN_S else "between tasks"


def edition_for(campaign: Campaign, request: web.Request, offered: list[str] | None = None) -> Edition:
    """The language in the address, else the browser's, else the campaign's first."""
    offered = offered or list(campaign.editions)
    wanted = [request.query.get("language", ""), *request.headers.get("Accept-Language", "").split(",")]
    for tag in (entry.partition(";")[0].strip().lower() for entry in wanted):
        for alike in (str, primary):
            if match := next((language for language in offered if alike(language.lower()) == alike(tag)), None):
                return campaign.editions[match]
    return campaign.editions[offered[0]]
