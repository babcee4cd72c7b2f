"""Checking that a bot can take calls, and making its model and its prompts if it has none yet."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass

from asr.hypotheses import Hypothesis
from bot.campaigns.files import load_campaigns
from bot.campaigns.preparation import shown_examples, tone_clip, warn_of_gaps
from bot.config.folder import Bot
from bot.dialogue.catalog import PromptCatalog, build_catalog
from bot.dialogue.service import check_secret
from bot.errors import ConfigError
from bot.models.saved import SavedModel, current_model
from bot.terminal import warn
from bot.training.pipeline import trained_model
from bot.tts.clips import load_clips
from collection.campaign import TONE, Campaign
from collection.interview.prompts import all_prompts
from telephony import mulaw
from telephony.line import Prompt

_LONGEST_GREETING_S = 4


@dataclass(frozen=True)
class PreparedBot:
    bot: Bot
    model: SavedModel
    catalog: PromptCatalog
    clips: Mapping[Prompt, bytes]
    campaigns: Mapping[str, Campaign]


def prepare(bot: Bot, with_campaigns: bool = True) -> PreparedBot:
    campaigns = load_campaigns(bot)
    # A missing text is better found before training than after.
    if bot.config.intents and not current_model(bot):
        build_catalog(bot)
    model = trained_model(bot, shown_examples(campaigns.values()))
    campaigns = campaigns if with_campaigns else {}
    catalog = build_catalog(bot, model.card)
    if unknown := sorted(set(map(model.card.hierarchy.target, model.card.intents)) - set(catalog.intents)):
        raise ConfigError(
            f"The bot would not know what to do about {', '.join(unknown)}. "
            "Put that back in bot.yaml, or remove its examples and run `bot train`."
        )
    check_secret(bot.config.service)
    for warning in bot.config.warnings_of_hours:
        warn(warning)
    if not bot.config.agent:
        warn(f"No caller can reach a person until `agent` is set to a phone number in {bot.config_path}")
    interviews = [prompt for campaign in campaigns.values() for prompt in all_prompts(campaign)]
    clips = load_clips(bot, [*catalog.all_prompts(), *interviews], catalog.files) | (
        {TONE: tone_clip()} if campaigns else {}
    )
    for language, prompts in catalog.prompts.items():
        if (length_s := len(clips[prompts["greeting"]]) / mulaw.BYTES_PER_MS / 1000) > _LONGEST_GREETING_S:
            warn(f"The {language} greeting takes {length_s:.1f} s. Keep it under {_LONGEST_GREETING_S} s.")
    # A language's grammar takes up to a tenth of a second to load, which would stall every call.
    for rule, language in itertools.product(bot.config.values.values(), bot.config.languages):
        catalog.reader(rule, language).candidates((Hypothesis("1", 1),))
    for campaign in campaigns.values():
        warn_of_gaps(campaign)
    return PreparedBot(bot, model, catalog, clips, campaigns)
