"""Two squads fight, round after round. Save a brain in this folder to change them as they do. Esc quits.

The game says what there is and carries out what is chosen. The brains do all the counting and remembering.

Needs: pip install pygame-ce
"""

from __future__ import annotations

import argparse
import math
import random
from collections.abc import Generator
from pathlib import Path

import pygame
from pygame import Vector2

import volition

FOLDER = Path(__file__).absolute().parent
SQUAD = ("sniper", "soldier", "brawler", "medic", "soldier")
COLOURS = {"blue": "steelblue1", "red": "tomato"}
WIDTH, HEIGHT, PIXELS, FPS = 32, 18, 30, 30  # The field in metres, and the pixels of one.
ROCKS = [Vector2(at) for at in ((11, 5), (21, 13), (16, 9), (10, 13), (22, 5))]
ROCK_RADIUS, SPACING, ARMS_LENGTH = 1.2, 1.7, 1.9
WALK, RUN, MAGAZINE = 2.5, 5.0, 4

Steps = Generator[None, None, bool]
"""A behaviour yields once a frame, and returns whether it succeeded."""


class Soldier:
    """Its attributes are its mind's context, and its behaviours carry out the mind's actions."""

    def __init__(self, fight: Fight, side: str, kind: str, at: Vector2, team: volition.Team) -> None:
        self.fight, self.side, self.kind, self.at = fight, side, kind, at
        self.health, self.ammo = 100.0, MAGAZINE
        reloader = fight.brains[kind]
        assert isinstance(reloader.current, volition.Brain)
        mind = reloader.current.mind(
            team=team, readers={"distance": Soldier.distance, "visible": Soldier.sees}
        )
        reloader.attach(mind)
        behaviours = {
            "advance": self.advance,
            "retreat": self.retreat,
            "shoot": self.shoot,
            "reload": self.reload,
            "charge": self.charge,
            "jab": self.punch,
            "slam": self.punch,
            "heal": self.heal,
        }
        self.actor = volition.Actor(mind, behaviours)

    @property
    def enemies(self) -> list[Soldier]:
        return [each for each in self.fight.living if each.side != self.side]

    @property
    def allies(self) -> list[Soldier]:
        return [each for each in self.fight.living if each.side == self.side and each is not self]

    @property
    def data(self) -> dict[str, float]:
        """The numbers that its brain gives the running action."""
        assert self.actor.choice is not None
        return dict(self.actor.choice.data)

    def distance(self, other: Soldier) -> float:
        return self.at.distance_to(other.at)

    def sees(self, other: Soldier) -> bool:
        return all(distance_to_line(rock, self.at, other.at) > ROCK_RADIUS for rock in ROCKS)

    def move(self, towards: Vector2, speed: float) -> None:
        """Take one frame's step. It slides round rocks and other soldiers, and stays on the field."""
        step = speed * self.actor.dt
        at = self.at.move_towards(towards, step)
        for obstacle in [*(each.at for each in self.fight.living if each is not self), *ROCKS]:
            if at.distance_to(obstacle) < SPACING and (outwards := self.at - obstacle):
                angle = math.copysign(step / SPACING, outwards.cross(towards - self.at))
                at = obstacle + outwards.normalize().rotate_rad(angle) * SPACING
        self.at = Vector2(pygame.math.clamp(at.x, 1, WIDTH - 1), pygame.math.clamp(at.y, 2, HEIGHT - 1))

    def advance(self, actor: volition.Actor) -> Steps:
        while True:
            self.move(actor.target.at, WALK)
            yield

    def retreat(self, actor: volition.Actor) -> Steps:
        for _ in actor.wait(self.data["seconds"]):
            nearest = min(self.enemies, key=self.distance, default=self)
            self.move(2 * self.at - nearest.at, RUN)
            yield
        return True

    def shoot(self, actor: volition.Actor) -> Steps:
        yield from actor.wait(self.data["seconds"])
        self.ammo -= 1
        return self.sees(actor.target) and self.hit(actor.target)

    def reload(self, actor: volition.Actor) -> Steps:
        yield from actor.wait(self.data["seconds"])
        self.ammo = MAGAZINE
        return True

    def charge(self, actor: volition.Actor) -> Steps:
        while self.distance(actor.target) > ARMS_LENGTH:
            if not self.sees(actor.target):
                return False
            self.move(actor.target.at, RUN)
            yield
        return True

    def punch(self, actor: volition.Actor) -> Steps:
        yield from actor.wait(self.data["seconds"])
        return self.distance(actor.target) < 1.5 * ARMS_LENGTH and self.hit(actor.target)

    def heal(self, actor: volition.Actor) -> Steps:
        while self.distance(actor.target) > ARMS_LENGTH:
            self.move(actor.target.at, RUN)
            yield
        yield from actor.wait(self.data["seconds"])
        actor.target.health = min(actor.target.health + self.data["health"], 100)
        return True

    def hit(self, enemy: Soldier) -> bool:
        enemy.health -= self.data["damage"]
        self.fight.flashes.append((self.fight.now, self, enemy))
        return True


class Fight:
    """One round. `brains` has a `Reloader` for each kind of soldier."""

    def __init__(self, brains: dict[str, volition.Reloader], seed: int) -> None:
        self.brains, self.now, rng = brains, 0.0, random.Random(seed)
        self.flashes: list[tuple[float, Soldier, Soldier]] = []
        """When who hit whom, for the picture alone."""
        self.soldiers: list[Soldier] = []
        for side, x in (("blue", 2), ("red", WIDTH - 2)):
            team = volition.Team()
            for row, kind in enumerate(rng.sample(SQUAD, len(SQUAD))):
                at = Vector2(x + rng.uniform(-1, 1), 3 + 3 * row + rng.uniform(0, 1))
                self.soldiers.append(Soldier(self, side, kind, at, team))

    @property
    def living(self) -> list[Soldier]:
        return [each for each in self.soldiers if each.health > 0]

    @property
    def winner(self) -> str | None:
        sides = {each.side for each in self.living}
        return sides.pop() if len(sides) == 1 else None

    def update(self) -> None:
        self.now += 1 / FPS
        self.flashes = [flash for flash in self.flashes if flash[0] > self.now - 0.15]
        for soldier in self.soldiers:
            if soldier.health > 0:
                soldier.actor.update(soldier, self.now)
            elif soldier.actor.action:
                soldier.actor.stop(self.now)


def distance_to_line(point: Vector2, start: Vector2, end: Vector2) -> float:
    """Return how far `point` is from the nearest point between `start` and `end`."""
    line = end - start
    share = (point - start).dot(line) / (line.length_squared() or 1)
    return point.distance_to(start + line * pygame.math.clamp(share, 0, 1))


def draw(screen: pygame.Surface, font: pygame.Font, fight: Fight) -> None:
    def write(text: str, colour: str, **place: Vector2) -> None:
        picture = font.render(text, True, colour)
        screen.blit(picture, picture.get_rect(**place))

    screen.fill("#1b2028")
    for rock in ROCKS:
        pygame.draw.circle(screen, "grey30", rock * PIXELS, ROCK_RADIUS * PIXELS)
    for each in fight.soldiers:
        if each.health <= 0:
            pygame.draw.circle(screen, COLOURS[each.side], each.at * PIXELS, 7, 1)
        elif each.actor.target and each.actor.action != "advance":
            colour = "springgreen3" if each.actor.action == "heal" else COLOURS[each.side]
            pygame.draw.aaline(screen, colour, each.at * PIXELS, each.actor.target.at * PIXELS)
    for _, attacker, victim in fight.flashes:
        pygame.draw.line(screen, "gold", attacker.at * PIXELS, victim.at * PIXELS, 3)
    for each in fight.living:
        at, colour = each.at * PIXELS, COLOURS[each.side]
        pygame.draw.circle(screen, colour, at, 14)
        write(each.kind[:2].title(), "black", center=at)
        pygame.draw.rect(screen, "grey30", (at.x - 15, at.y - 22, 30, 4))
        pygame.draw.rect(screen, "white", (at.x - 15, at.y - 22, 0.3 * each.health, 4))
        write(each.actor.action or "", colour, midtop=at + Vector2(0, 16))
    if error := next((each.error for each in fight.brains.values() if each.error), None):
        write(str(error).replace(str(FOLDER), "."), "gold", topleft=Vector2(10, 10))
    elif fight.winner:
        write(f"{fight.winner.title()} wins", COLOURS[fight.winner], topleft=Vector2(10, 10))


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="where the soldiers of the first round start")
    parser.add_argument("--seconds", type=float, help="play this much of one round, as fast as possible")
    parser.add_argument("--screenshot", help="save the last frame to this file")
    options = parser.parse_args(arguments)
    brains = {kind: volition.Reloader(FOLDER / f"{kind}.yaml") for kind in set(SQUAD)}
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Volition: squad")
    screen, font = pygame.display.set_mode((WIDTH * PIXELS, HEIGHT * PIXELS)), pygame.Font(None, 20)
    fight, clock = Fight(brains, options.seed), pygame.Clock()
    while options.seconds is None or fight.now < options.seconds:
        if any(each.type == pygame.QUIT for each in pygame.event.get()):
            break
        if pygame.key.get_pressed()[pygame.K_ESCAPE]:
            break
        for reloader in brains.values():
            reloader.poll()
        fight.update()
        draw(screen, font, fight)
        pygame.display.flip()
        if options.seconds is None:
            clock.tick(FPS)
            if fight.winner:
                pygame.time.wait(1500)
                fight = Fight(brains, random.randrange(1_000_000))
    if options.screenshot:
        pygame.image.save(screen, options.screenshot)
    pygame.quit()


if __name__ == "__main__":
    main()
