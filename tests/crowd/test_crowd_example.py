"""The example of 20,000 sheep, played with no screen."""

import runpy

import numpy as np
from support import ROOT


def test_sheep_flee_from_a_wolf_and_drink_when_thirsty(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    game = runpy.run_path(str(ROOT / "examples" / "crowd.py"))
    meadow, wolf, pygame = game["Meadow"](), np.array([[550, 350]]), game["pygame"]
    near, thirsty = (meadow.distances(wolf) < 25).sum(), meadow.thirst > 0.6

    for _ in range(80):
        meadow.step(0.1, (550, 350))

    assert len(meadow.crowd) == 20_000 and set(meadow.actions) == {0, 1, 2, 3}
    assert near > 20 and (meadow.distances(wolf) < 25).sum() < near / 10
    assert (meadow.thirst[thirsty] < 0.5).mean() > 0.3

    frames = []
    monkeypatch.setattr(
        pygame.display, "flip", lambda: frames.append(pygame.surfarray.array3d(pygame.display.get_surface()))
    )
    monkeypatch.setattr(pygame.event, "get", lambda kind: len(frames) == 3)
    game["main"]()
    assert (frames[-1] == game["COLOURS"]["graze"]).all(axis=2).sum() > 10_000
