"""When the progress bar shows, on a terminal and in a log."""

from types import SimpleNamespace

import pytest

from volition.cli import progress_bar as module


@pytest.mark.parametrize(
    ("terminal", "long_job", "seconds", "expected"),
    [
        (True, False, 0.4, ""),
        (True, False, 0.6, "25%"),
        (True, True, 0.0, "1 run"),
        (False, False, 11.0, ""),
        (False, True, 9.0, ""),
        (False, True, 11.0, "Running: 25%, 1 run\n"),
    ],
)
def test_progress_shows_only_when_it_is_worth_it(monkeypatch, capsys, terminal, long_job, seconds, expected):
    clock = SimpleNamespace(monotonic=lambda: 0.0)
    monkeypatch.setattr(module, "time", clock)
    monkeypatch.setenv("TERM", "xterm")
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    if terminal:
        monkeypatch.setenv("FORCE_COLOR", "1")

    with module.progress_bar("Running", 4, long_job=long_job) as show:
        clock.monotonic = lambda: seconds
        show(1, "1 run")

    out, err = capsys.readouterr()
    assert out == ""
    assert expected in err if expected else err == ""
