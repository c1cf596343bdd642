import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import App, Server, find_browser, launch


@pytest.fixture(scope="session")
def playwright():
    if not find_browser():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium or Chrome is not installed")
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    # The same engine with no window to build for each visitor, which takes a quarter off these tests.
    return launch(playwright, program=shutil.which("chromium-headless-shell"))


@pytest.fixture(scope="session")
def server(browser):
    with Server() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens the app for a new visitor, with any of Playwright's settings for a context."""
    contexts, apps = [], []

    def open_app(url=None, **settings):
        contexts.append(browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | settings))
        apps.append(App(contexts[-1].new_page()))
        return apps[-1].open(url or server.url)

    yield open_app
    apologies = [
        app.page.get_by_text("lsviz could not draw this").count() for app in apps if not app.page.is_closed()
    ]
    for context in contexts:
        context.close()
    assert not [error for app in apps for error in app.errors]
    assert not any(apologies)


@pytest.fixture
def app(visit):
    return visit()
