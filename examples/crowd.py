"""Twenty thousand sheep graze, drink, rest and flee from wolves, all with one brain.

Run it with `python examples/crowd.py`. It needs the `crowd` extra and pygame-ce. The pointer is a wolf too.
"""

import time

import numpy as np
import pygame

from volition import Action, Brain, Consider, Crowd, Input, Param, curves

SIZE, SHEEP = np.array([1100, 700]), 20_000
PONDS = np.array([[220, 190], [870, 520], [820, 150]], np.float32)
COLOURS = {"graze": (150, 225, 110), "drink": (90, 175, 255), "rest": (235, 230, 215), "flee": (255, 110, 80)}
GRAZE, DRINK, REST, FLEE = range(4)

BRAIN = Brain(
    inputs={
        "hunger": Input(),
        "thirst": Input(),
        "pond": Input(0, 900, of="ponds"),
        "wolf": Input(0, 140, of="wolves"),
    },
    params={"nerve": Param(0.5, (0.2, 0.8))},
    actions={
        "graze": Action(Consider("hunger"), inertia=0.8),
        "drink": Action(
            Consider("thirst", curves.Power()),
            Consider("pond", invert=True),
            targets="ponds",
            hold=1,
            inertia=1,
        ),
        "rest": Action(weight=0.3, inertia=0.8),
        "flee": Action(
            Consider("wolf", curves.Logistic("nerve", 14), invert=True),
            targets="wolves",
            rank=1,
            rank_from=0.5,
            hold=0.4,
        ),
    },
)


class Meadow:
    """The game's own state: plain arrays, which the crowd reads where they lie."""

    def __init__(self) -> None:
        self.rng = np.random.default_rng(1)
        self.at = (self.rng.random((SHEEP, 2)) * SIZE).astype(np.float32)
        self.hunger, self.thirst = self.rng.random((2, SHEEP), np.float32) * 0.7
        self.crowd = Crowd(BRAIN, SHEEP)
        self.crowd.params["nerve"] = self.rng.uniform(0.2, 0.8, SHEEP)
        self.now, self.wolves = 0.0, np.zeros((3, 2), np.float32)
        self.actions, self.thinking = np.full(SHEEP, REST), 0.0

    def distances(self, places: np.ndarray) -> np.ndarray:
        return np.hypot(self.at[:, :1] - places[:, 0], self.at[:, 1:] - places[:, 1])

    def step(self, dt: float, pointer: tuple[int, int]) -> None:
        self.now += dt
        prowl = self.now * np.array([[0.23, 0.31], [-0.17, 0.37]]) + [[0, 1], [2, 4]]
        self.wolves[:] = [pointer, *(SIZE * (0.5 + 0.42 * np.sin(prowl)))]
        ponds = self.distances(PONDS)
        columns = {
            "hunger": self.hunger,
            "thirst": self.thirst,
            "pond": ponds,
            "wolf": self.distances(self.wolves),
        }

        began = time.perf_counter()
        self.actions, target, _, _ = self.crowd.decide(columns, self.now)
        self.thinking += 0.1 * (time.perf_counter() - began - self.thinking)

        grazing, thirsty, fleeing = (self.actions == each for each in (GRAZE, DRINK, FLEE))
        drinking = thirsty & (ponds.min(axis=1) < 70)
        way = np.where(fleeing[:, None], self.at - self.wolves[target], PONDS[target] - self.at)
        way /= np.hypot(*way.T)[:, None] + 1e-6
        speed = 150 * fleeing + 70 * (thirsty & ~drinking)
        stray = self.rng.standard_normal((SHEEP, 2), np.float32) * (grazing[:, None] * 150 + 10)
        self.at[:] = (self.at + dt * (way * speed[:, None] + stray)).clip(0, SIZE - 2)
        for pond in PONDS:  # Nobody swims.
            wet = np.flatnonzero((depth := np.hypot(*(self.at - pond).T)) < 66)
            self.at[wet] = pond + (self.at[wet] - pond) * 66 / (depth[wet, None] + 1e-6)
        self.hunger[:] = (self.hunger + dt * (0.04 - 0.12 * grazing)).clip(0, 1)
        self.thirst[:] = (self.thirst + dt * (0.012 - 0.7 * drinking)).clip(0, 1)

    def draw(self, screen: pygame.Surface, font: pygame.font.Font) -> None:
        screen.fill((30, 52, 36))
        for pond in PONDS.tolist():
            pygame.draw.circle(screen, (28, 62, 104), pond, 64)
        (x, y), colours = self.at.astype(int).T, np.array([screen.map_rgb(each) for each in COLOURS.values()])
        pixels = pygame.surfarray.pixels2d(screen)
        pixels[x, y] = pixels[x + 1, y] = pixels[x, y + 1] = pixels[x + 1, y + 1] = colours[self.actions]
        del pixels  # It locks the screen.
        for wolf in self.wolves.tolist():
            pygame.draw.circle(screen, (255, 60, 60), wolf, 8)
        screen.fill((16, 24, 18), (0, 0, SIZE[0], 30))
        counts = np.bincount(self.actions, minlength=len(COLOURS))
        for i, (name, colour) in enumerate(COLOURS.items()):
            screen.blit(font.render(f"{name} {counts[i]:,}", True, colour), (12 + 130 * i, 7))
        note = f"{SHEEP:,} decisions in {1000 * self.thinking:.1f} ms"
        screen.blit(font.render(note, True, "white"), (SIZE[0] - 250, 7))


def main() -> None:
    pygame.display.init()
    pygame.font.init()
    screen, font, clock = (
        pygame.display.set_mode(SIZE.tolist()),
        pygame.font.Font(None, 24),
        pygame.time.Clock(),
    )
    pygame.display.set_caption("Volition: a crowd")
    meadow = Meadow()
    while not pygame.event.get(pygame.QUIT) and not pygame.key.get_pressed()[pygame.K_ESCAPE]:
        pygame.event.clear()
        meadow.step(min(clock.tick(60) / 1000, 0.05), pygame.mouse.get_pos())
        meadow.draw(screen, font)
        pygame.display.flip()
    pygame.quit()


if __name__ == "__main__":
    main()
