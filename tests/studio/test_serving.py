"""Who gets in, and how the command starts and stops. Every request goes to the test's own server."""

import http.client
import signal
import socket
import subprocess
import sys
from contextlib import closing
from urllib.parse import urlsplit

import pytest

SOCKET = "_nicegui_ws/socket.io/?EIO=4&transport="
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dm9saXRpb24gc3R1ZGlvIQ==",
}


def test_only_the_token_from_its_own_host_and_origin_gets_in(serve, browser, tmp_path):
    address = urlsplit(serve("guard").address)

    def status(path, **headers):
        with closing(http.client.HTTPConnection("127.0.0.1", address.port, timeout=30)) as connection:
            connection.request("GET", path, headers=headers)
            return connection.getresponse().status

    assert address.hostname == "127.0.0.1"
    for rest, more, welcome in (
        ("", {}, 200),
        (f"{SOCKET}polling", {}, 200),
        (f"{SOCKET}websocket", UPGRADE, 101),
    ):
        good = address.path + rest
        assert status(good, **more, Origin=f"http://{address.netloc}") == welcome
        for path in (
            f"/{rest}",
            f"{address.path[:-2]}/{rest}",
            f"{address.path[:-1]}x/{rest}",
            f"/%C3%A9/{rest}",
        ):
            assert status(path, **more) == 403
        for origin in ("http://example.invalid", "null", f"http://127.0.0.1:{address.port + 1}"):
            assert status(good, **more, Origin=origin) == 403
        assert status(good, **more, Host=f"example.invalid:{address.port}") == 403

    page = browser.new_page()
    assert page.goto(f"http://{address.netloc}/").status == 403
    assert page.inner_text("body").startswith("Refused.")
    page.close()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the kernel's table of sockets")
def test_it_listens_on_loopback_only_and_ctrl_c_warns_before_it_loses_edits(serve, browser):
    process = serve("guard")
    with open("/proc/net/tcp") as table:  # noqa: PTH123
        local = {row[1] for row in map(str.split, table) if row[3] == "0A"}
    port = f":{urlsplit(process.address).port:04X}"
    assert [each for each in local if each.endswith(port)] == [f"0100007F{port}"]

    page = browser.new_page()
    page.goto(process.address)
    page.get_by_role("button", name="Remove action").click()
    page.get_by_text("Unsaved edits").wait_for()
    process.send_signal(signal.SIGINT)
    assert "unsaved edits" in process.stderr.readline() + process.stderr.readline()
    page.reload()
    page.get_by_text("Unsaved edits").wait_for()
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 0
    page.close()


def test_bad_arguments_are_explained(command, tmp_path, monkeypatch):
    (tmp_path / "bad.yaml").write_text("actions:\n  flee: {wieght: 1}\n")
    for arguments, words in (
        (["bad.yaml"], "bad.yaml:2: actions.flee.wieght"),
        (["nowhere/new.yaml"], "its folder does not exist"),
        (["."], "this is a folder"),
        (["guard", "--trace", "."], "this is not a file"),
    ):
        status, _, errors = command("studio", *arguments, "--no-browser")
        assert (status, words in errors) == (2, True), errors

    monkeypatch.setattr("volition.cli.studio_command.find_spec", lambda name: None)
    assert "'studio' extra" in command("studio", "guard")[2]


def test_a_port_in_use_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        arguments = ["studio", "guard", "--no-browser", "--port", str(taken.getsockname()[1])]
        done = subprocess.run(
            [sys.executable, "-m", "volition", *arguments], capture_output=True, text=True, timeout=60
        )

    assert done.returncode == 2
    assert "Leave out --port" in done.stderr
