"""A real `volition studio` in a process of its own, and a real Chromium to use it with."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright
from support import program

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    path = program("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        started = playwright.chromium.launch(executable_path=path, args=OFFLINE)
        yield started
        started.close()


@pytest.fixture
def serve(tmp_path):
    """Starts the command in an empty folder. Gives its process, with the `address` that it printed."""
    processes = []

    def start(*arguments):
        command = [sys.executable, "-m", "volition", "studio", *map(str, arguments), "--no-browser"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        processes.append(process := subprocess.Popen(command, cwd=tmp_path, **pipes))
        process.address = next((line.split()[-1] for line in process.stdout if "http://" in line), None)
        assert process.address, process.stderr.read()
        return process

    yield start
    for process in processes:
        process.terminate()
        assert process.communicate(timeout=60)[1] == ""


class User:
    """Finds controls by what they say, and waits for the page to answer."""

    def __init__(self, page):
        self.page = page
        self.decision = page.get_by_role("complementary", name="Decision")

    def settle(self):
        self.page.wait_for_selector(".studio[data-waiting=false][data-saving=false]")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def box(self, name):
        return self.page.get_by_role("textbox", name=name, exact=True).or_(self.choice(name))

    def choice(self, name):
        return self.page.get_by_role("combobox", name=name, exact=True)

    def card(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def click(self, name):
        self.button(name).first.click()
        self.settle()

    def type(self, name, text):
        self.box(name).fill(text)
        self.press("Enter")

    def choose(self, name, option):
        self.choice(name).select_option(label=option)
        self.settle()

    def press(self, key):
        self.page.keyboard.press(key)
        self.settle()

    def point(self, element, x, y):
        """The place in an element at these shares, from its left and from its bottom."""
        element.scroll_into_view_if_needed()
        box = element.bounding_box()
        return box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"]

    def drag(self, handle, x, y):
        to = self.point(self.page.locator(".plot", has=self.button(handle)), x, y)
        self.drag_between(self.point(self.button(handle), 0.5, 0.5), to)

    def drag_between(self, start, to):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*to, steps=5)
        self.page.mouse.up()
        self.settle()


@pytest.fixture
def studio(browser, serve):
    """Opens the studio on a file. The page may show no error, and ask nothing of any other address."""
    context, faults = browser.new_context(viewport={"width": 1366, "height": 768}), []

    def start(*arguments):
        address, page = serve(*arguments).address, context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
        page.goto(address)
        user = User(page)
        user.settle()
        return user

    yield start
    context.close()
    assert faults == []
