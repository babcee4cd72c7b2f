"""The Messages page on a phone. The bot has no model."""

import time

import pytest
import pytest_asyncio
from playwright.async_api import expect
from sqlalchemy import true

from bot.config.templates import write_template
from bot.records.messages import count_open, delete_messages, find_messages
from bot.store.database import open_store
from tests.support.console import console_running, tap, watched_page
from tests.support.participants import PHONE_SCREEN
from tests.support.stored_calls import store_call, turn
from tests.support.stored_messages import CALLER, store_message

MARKUP = '<img src=x onerror="alert(1)"> <b>ring</b> & ' + "me" * 60


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("messages") / "bot").mkdir()
    write_template(folder, "blank", ["en-GB"])
    return folder


@pytest.fixture(scope="module")
def url(folder):
    with console_running(folder) as url:
        yield url


@pytest_asyncio.fixture(loop_scope="session")
async def phones(browser, url):
    pages = [await watched_page(browser, url, **PHONE_SCREEN) for _ in range(2)]
    yield pages
    for page in pages:
        assert page.troubles == [] and await page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.fixture
def store(folder):
    with open_store(folder) as store:
        delete_messages(store, true())
        yield store


async def test_open_messages_are_counted_and_shown_oldest_first_with_all_that_is_needed_to_answer(store, phones):
    page, _ = phones
    await page.goto("/messages")
    await expect(page.locator("main")).to_contain_text("No open messages")
    store_message(store, MARKUP, call_back=None)
    store_message(store, "", days_ago=1, has_audio=False)
    call = store_call(store, turn("hello"))
    store_message(store, "Could you move my appointment?", days_ago=2, call=call, intent="move")
    await page.goto("/")
    await expect(page.locator("nav .count")).to_have_text("3")
    await tap(page, "nav >> text=Messages")
    first, second, third = await page.locator(".message").all()
    await expect(first.get_by_role("link", name="Ring")).to_have_attribute("href", f"tel:{CALLER}")
    await expect(first.locator("audio")).to_have_js_property("duration", 1)
    await expect(second).to_contain_text("Asked to be called back")
    assert await third.locator(".said").inner_text() == MARKUP and not await third.locator("a, img, b").count()
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    await tap(page, "text=The call")
    await tap(page, "text=Could you move my appointment?")
    await expect(page.locator(".message:target")).to_contain_text("Could you move")


async def test_done_and_undo_survive_a_double_tap_and_a_reload(store, phones):
    page, _ = phones
    first, _ = (store_message(store, days_ago=days) for days in (2, 1))
    await page.clock.set_fixed_time(time.time())
    await page.goto("/messages")
    async with page.expect_navigation():
        await page.tap(f"#{first} button")
    await page.tap(f"#{first} button")
    await page.reload()
    await expect(page.get_by_role("status")).to_contain_text("done by me")
    await expect(page.locator("nav .count")).to_have_text("1")
    await tap(page, ".tabs >> text=Open")
    await expect(page.locator(".message")).to_have_count(1)
    await tap(page, ".tabs >> text=Done")
    await tap(page, "text=Undo")
    await page.reload()
    await expect(page.locator(f"#{first} button")).to_have_text("Done")
    assert count_open(store) == 2


async def test_a_stale_page_neither_repeats_nor_undoes_another_s_marking(store, phones):
    page, stale = phones
    store_message(store)
    for each in phones:
        await each.goto("/messages")
    await tap(page, ".message button")
    marked = find_messages(store)
    await tap(stale, ".message button")
    assert find_messages(store) == marked
    for text in ("Undo", "Done"):
        await tap(page, f"button:text('{text}')")
    await tap(stale, "text=Undo")
    assert count_open(store) == 0
    delete_messages(store, true())
    await tap(stale, "text=Undo")
    await expect(stale.get_by_role("alert")).to_contain_text("no such message")


async def test_one_on_a_later_page_is_marked_where_it_is(store, phones):
    page, _ = phones
    names = [store_message(store, days_ago=60 - number, has_audio=False) for number in range(52)]
    await page.goto("/messages")
    await tap(page, "text=Newer")
    await tap(page, f"#{names[-1]} button")
    await expect(page.locator(".message button")).to_have_text(["Done", "Undo"])
