"""Example: bot init mybank --languages en-GB,de-DE --agent +442079460000"""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import AsJson, checked_languages, checked_number
from bot.cli.output import print_json, stdout
from bot.config.folder import open_bot
from bot.config.templates import write_template
from bot.dialogue.catalog import build_catalog
from bot.errors import ConfigError
from bot.terminal import warn


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    template: Annotated[
        str, typer.Option(help="banking, clinic, logistics, or blank for your own data's intents.")
    ] = "banking",
    languages: Annotated[str, typer.Option(help="The languages of calls, the default first.")] = "en-GB",
    agent: Annotated[
        str | None, typer.Option(metavar="NUMBER", help="The number at which callers reach a person.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    tags, number = checked_languages(languages), checked_number(agent, "--agent")
    if taken := [
        name for name in ("bot.yaml", "data", "translations", "models", "tests/calls.yaml") if (folder / name).exists()
    ]:
        raise ConfigError(f"{folder / taken[0]} already exists, and was left as it is. Choose another folder.")

    write_template(folder, template, tags, number)
    bot = open_bot(folder)
    try:
        build_catalog(bot)
    except ConfigError as error:
        warn(f"The template lacks a language, so {error}")
    if as_json:
        print_json({"path": str(bot.folder), "template": template, "languages": tags})
        return
    stdout.print(f"Made a {template} bot in {folder}, speaking {', '.join(tags)}. Edit {folder / 'bot.yaml'}, then:")
    stdout.print(f"  bot train --bot {folder}" + ("" if bot.config.intents else " YOUR_EXAMPLES.csv"))
    stdout.print(f"  bot test --bot {folder}")
    stdout.print(f"  bot serve --bot {folder}")
