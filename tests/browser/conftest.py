import os
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import App, Server, find_browser, launch

# A page lives for seconds and has no core to spare, so work on other threads costs more than it saves.
_SHORT_LIVED = "--js-flags=--no-script-streaming --max-optimized-bytecode-size=0 --single-threaded-gc"


@pytest.fixture(scope="session")
def playwright():
    if not find_browser():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium or Chrome is not installed")
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    # The same engine with no window to build for each visitor, which takes a quarter off these tests.
    shell = shutil.which("chromium-headless-shell")
    return launch(playwright, "--process-per-site", _SHORT_LIVED, program=shell)


@pytest.fixture(scope="session")
def server(browser):
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def spare_contexts():
    """Each keeps a page open, so its process still has the app's scripts compiled. That halves a visit."""
    return []


def wipe(context, origins):
    keeper, *pages = context.pages
    for page in pages:
        page.close()
    context.clear_permissions()
    tools = context.new_cdp_session(keeper)
    for origin in origins:
        tools.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"})
    tools.detach()


@pytest.fixture
def visit(browser, server, spare_contexts):
    """Opens the app for a new visitor, with any of Playwright's settings for a context."""
    special, usual, apps, origins = [], [], [], {server.url}

    def new_context(settings):
        if spare_contexts and not settings:
            return spare_contexts.pop()
        context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | settings)
        if not settings:
            context.new_page().goto(f"{server.url}/_stcore/health")
        return context

    def open_app(url=server.url, **settings):
        (special if settings else usual).append(context := new_context(settings))
        origins.add("http://" + urlsplit(url).netloc)
        apps.append(App(context.new_page()))
        return apps[-1].open(url)

    yield open_app
    apologies = [
        app.page.get_by_text("lsviz could not draw this").count() for app in apps if not app.page.is_closed()
    ]
    for context in special:
        context.close()
    for context in usual:
        wipe(context, origins)
    spare_contexts.extend(usual)
    assert not [error for app in apps for error in app.errors]
    assert not any(apologies)


@pytest.fixture
def app(visit):
    return visit()
