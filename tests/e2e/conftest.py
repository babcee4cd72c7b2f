import shutil

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright

from tests.support.cli import run_bot


@pytest.fixture(scope="session")
def courier(tmp_path_factory):
    """The logistics template, trained on its English and Spanish examples. The others are beside it, as tests."""
    folder = tmp_path_factory.mktemp("logistics") / "courier"
    run_bot("init", folder, "--template", "logistics")
    for language in ("ar", "id", "th", "zh"):
        shutil.move(folder / "data" / f"{language}.csv", folder.parent)
    trained = run_bot("train", "--bot", folder)
    assert trained.returncode == 0, trained.stderr
    return folder


@pytest_asyncio.fixture(loop_scope="session")
async def page():
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield await browser.new_page()
        await browser.close()
