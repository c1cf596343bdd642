"""Starts Firefox and WebKit on a screen of their own, and works the page through Selenium.

Playwright drives only its own builds of these two, which no package registry holds.
"""

import os
import shutil
import subprocess
from contextlib import contextmanager, suppress

import psutil
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.driver import MAIN, SETTLED

PROGRAMS = {
    "firefox": ("Xvfb", "openbox", "firefox-esr", "geckodriver"),
    "webkit": ("Xvfb", "openbox", "WebKitWebDriver"),
}
_TROUBLE = '[data-testid="stException"], [data-testid="stAlertContentError"]'


@contextmanager
def _running(*command, **settings):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **settings) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def screen(home):
    """Gives the environment of a new X display, whose programs write only under `home`."""
    env = {key: value for key, value in os.environ.items() if not key.startswith(("XDG_", "WAYLAND_"))}
    env |= {"HOME": str(home), "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
    options = ["-displayfd", "1", "-screen", "0", "1600x1400x24", "-nolisten", "tcp", "-noreset"]
    with _running("Xvfb", *options, stdout=subprocess.PIPE, text=True) as xvfb:
        env["DISPLAY"] = f":{int(xvfb.stdout.readline())}"
        with _running("openbox", env=env):  # Without a window manager, no window fills the screen.
            yield env


def _firefox(env):
    """In German, which writes decimal commas."""
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.set_preference("intl.accept_languages", "de-DE, de")
    options.set_preference("intl.regional_prefs.use_os_locales", True)
    options.set_preference("network.dns.disabled", True)
    env = env | {"LC_ALL": "de_DE.UTF-8"}
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver"), env=env))


def _webkit(env):
    """Its driver starts the MiniBrowser that it came with."""
    return webdriver.WebKitGTK(service=webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=env))


@contextmanager
def launch(name, env):
    browser = {"firefox": _firefox, "webkit": _webkit}[name](env)
    try:
        browser.set_window_rect(0, 0, 1366, 806)
        yield browser
    finally:
        started = psutil.Process(browser.service.process.pid).children(recursive=True)
        browser.quit()
        for process in started:
            with suppress(psutil.NoSuchProcess):
                process.kill()


class App:
    """Every step fails on an error in the page or in Python. The server must be `watched_app`."""

    def __init__(self, browser):
        self.browser = browser
        self.script = browser.execute_script

    def open(self, url):
        self.browser.get(url)
        return self.settle()

    def errors(self):
        shown = "[...document.querySelectorAll(arguments[0])].map(box => box.textContent)"
        return self.script(f"return (sessionStorage.errors ?? '') + {shown}", _TROUBLE)

    def until(self, condition):
        def reached(_):
            found = condition()
            assert not (errors := self.errors()), errors
            return found

        return WebDriverWait(self.browser, 90, 0.1, [StaleElementReferenceException]).until(reached)

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector):
        return self.until(lambda: self.all(selector))[0]

    def text(self, selector):
        return self.find(selector).get_property("textContent")

    def settle(self):
        self.find(SETTLED)
        return self

    def control(self, words):
        """Any button, pill, tab, checkbox, option or expander, brought into view."""
        search = """
            const kinds = "button, [role=tab], [role=radio], [role=option], summary, label:has(input)";
            const says = part => part.textContent === arguments[0] && part.checkVisibility();
            const found = [...document.querySelectorAll(kinds)].find(
                control => [control, ...control.querySelectorAll("*")].some(says));
            found?.scrollIntoView({ block: "nearest", behavior: "instant" });
            return found;"""
        return self.until(lambda: self.script(search, words))

    def click(self, words):
        self.until(lambda: self.control(words).click() or True)
        return self.settle()

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()
        return self.settle()

    def type(self, label, text):
        box = self.find(f':is(input, textarea)[aria-label="{label}"]')
        self.script("arguments[0].focus(); arguments[0].select()", box)
        return self.press(text, Keys.ENTER)

    def choose(self, label, option):
        self.find(f'[role=combobox][aria-label*="{label}"]').click()
        return self.click(option)

    def coefficients(self):
        rows = "[...document.querySelectorAll('[data-region=coefficients] tbody tr')]"
        cells = "({ cells }) => [cells[0].textContent, cells[1].firstElementChild.title]"
        return {name: float(in_full) for name, in_full in self.script(f"return {rows}.map({cells})")}

    def pixel(self, x, y):
        return self.script(
            """const [div, x, y] = arguments;
            div.scrollIntoView({ block: "nearest", behavior: "instant" });
            const box = div.getBoundingClientRect(), { xaxis, yaxis } = div._fullLayout;
            return [box.left + xaxis._offset + xaxis.d2p(x), box.top + yaxis._offset + yaxis.d2p(y)];""",
            self.find(MAIN),
            x,
            y,
        )

    def drag(self, start, end, *keys):
        """Between two places on the chart. `keys` are pressed before it lets go."""
        hand = ActionChains(self.browser, duration=50)
        mouse = hand.w3c_actions.pointer_action
        mouse.move_to_location(*map(round, self.pixel(*start))).pointer_down()
        mouse.move_to_location(*map(round, self.pixel(*end)))
        hand.perform()
        hand.send_keys(*keys).release().perform()
        return self.settle()
