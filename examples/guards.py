"""Steal coins from under the guards' noses. Arrows or WASD move, Space strikes, Esc quits.

Needs: pip install pygame-ce
"""

import argparse
import random
from pathlib import Path
from types import SimpleNamespace

import pygame
from pygame import Vector2

import volition

BRAIN = Path(__file__).absolute().with_name("guards.yaml")
SIZE, FPS, REACH = (800, 500), 60, 44
FLOOR, FOUNTAIN = pygame.Rect(20, 70, 760, 400), Vector2(400, 270)
COLOURS = {"patrol": "steelblue2", "chase": "tomato", "flee": "orchid1", "heal": "springgreen3", None: "grey"}


def move(body, towards, pixels):
    x, y = body.at.move_towards(towards, pixels)
    body.at = Vector2(min(max(x, FLOOR.left), FLOOR.right), min(max(y, FLOOR.top), FLOOR.bottom))


class Guard:
    """Its attributes are the context, and each action of the brain is a method that yields once a frame."""

    def __init__(self, game, x, y):
        self.game, self.at, self.health = game, Vector2(x, y), 100.0
        self.route = [Vector2(x + dx, y + dy) for dx, dy in ((-90, -50), (90, -50), (90, 50), (-90, 50))]
        readers = {"distance": lambda guard, thief: guard.at.distance_to(thief.at)}
        game.reloader.attach(mind := game.reloader.current.mind(readers=readers))
        behaviours = {"patrol": self.patrol, "chase": self.chase, "flee": self.flee, "heal": self.heal}
        self.actor, self.drinking = volition.Actor(mind, behaviours), False

    @property
    def thieves(self):
        return [thief for thief in self.game.thieves if self.game.now >= thief.hidden_until]

    def walk(self, to, speed, within=1):
        while self.at.distance_to(to) > within:
            move(self, to, speed * self.actor.dt)
            yield

    def patrol(self, actor):
        for corner in self.route:
            yield from self.walk(corner, 70)
            yield from actor.wait(0.4)

    def chase(self, actor):
        while self.at.distance_to(actor.target.at) > 14:
            move(self, actor.target.at, 135 * actor.dt)
            yield
        thief = actor.target
        thief.at, thief.loot, thief.hidden_until = thief.home.copy(), 0, actor.now + 3

    def flee(self, actor):
        while True:
            move(self, 2 * self.at - actor.target.at, 150 * actor.dt)
            yield

    def heal(self, actor):
        yield from self.walk(FOUNTAIN, 110, within=36)
        self.drinking = True
        try:
            while self.health < 100:
                self.health = min(self.health + 30 * actor.dt, 100)
                yield
        finally:  # Also when a thief scares it off.
            self.drinking = False


class Game:
    def __init__(self, seed=0, brain=BRAIN):
        self.random, self.now, self.reloader = random.Random(seed), 0.0, volition.Reloader(brain)
        self.thieves = [
            SimpleNamespace(id=name, home=Vector2(home), at=Vector2(home), loot=0, hidden_until=2, struck=-9)
            for name, home in (("you", (400, 465)), ("fox", (25, 75)), ("rat", (775, 75)))
        ]
        self.coins = [self.somewhere() for _ in range(6)]
        self.guards = [Guard(self, x, y) for x, y in ((200, 340), (600, 340), (400, 140))]
        self.scheduler = volition.Scheduler(budget=0.001)
        for guard in self.guards:
            self.scheduler.add(guard.actor, guard)

    def somewhere(self):
        return Vector2(self.random.uniform(50, 750), self.random.uniform(100, 450))

    def update(self, dt, heading=(0, 0), strike=False):
        self.now += dt
        self.reloader.poll()
        for thief in self.thieves:
            near = [guard for guard in self.guards if guard.at.distance_to(thief.at) < REACH]
            coin, you = min(self.coins, key=thief.at.distance_to), thief.id == "you"
            move(thief, thief.at + 99 * Vector2(heading) if you else coin, (165 if you else 85) * dt)
            if thief.at.distance_to(coin) < 16:
                thief.loot += 1
                coin.update(self.somewhere())
            if (strike if you else near) and self.now > thief.struck + 0.5:
                thief.struck = self.now
                for guard in near:
                    guard.health = max(guard.health - 24, 0)
                    self.scheduler.urge(guard.actor)
        self.scheduler.update(self.now)

    def draw(self, screen, font):
        def write(text, colour, **place):
            picture = font.render(text, True, colour)
            screen.blit(picture, picture.get_rect(**place))

        screen.fill("#1b2028")
        write("Arrows move, Space strikes", "grey60", topright=(790, 10))
        write("Coins    " + "    ".join(f"{t.id}: {t.loot}" for t in self.thieves), "gold", topleft=(10, 10))
        write(str(self.reloader.error or "").replace(str(BRAIN), BRAIN.name), "tomato", topleft=(10, 32))
        pygame.draw.circle(screen, "#1f6f63", FOUNTAIN, 26)
        for coin in self.coins:
            pygame.draw.circle(screen, "gold", coin, 5)
        for guard in self.guards:
            colour, (x, y) = COLOURS[guard.actor.action], guard.at
            if guard.actor.target or guard.drinking:
                pygame.draw.aaline(
                    screen, colour, guard.at, FOUNTAIN if guard.drinking else guard.actor.target.at
                )
            pygame.draw.circle(screen, colour, guard.at, 12)
            pygame.draw.rect(screen, "grey30", (x - 15, y - 21, 30, 4))
            pygame.draw.rect(screen, "white", (x - 15, y - 21, 0.3 * guard.health, 4))
            write(guard.actor.action or "", colour, midbottom=(x, y - 23))
        for thief in self.thieves:
            colour = "white" if thief.id == "you" else "tan"
            pygame.draw.rect(screen, colour, (thief.at - (8, 8), (16, 16)), self.now < thief.hidden_until)
            write(thief.id, colour, midtop=thief.at + Vector2(0, 9))
            if self.now < thief.struck + 0.12:
                pygame.draw.circle(screen, colour, thief.at, REACH, 1)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, help="play this much game time, as fast as possible")
    parser.add_argument("--screenshot", help="save the last frame to this file")
    options = parser.parse_args(arguments)
    pygame.display.init(), pygame.font.init(), pygame.display.set_caption("Volition: guards")
    screen, font, clock, game = pygame.display.set_mode(SIZE), pygame.Font(None, 22), pygame.Clock(), Game()
    while options.seconds is None or game.now < options.seconds:
        closed, down = any(each.type == pygame.QUIT for each in pygame.event.get()), pygame.key.get_pressed()
        if closed or down[pygame.K_ESCAPE]:
            break
        x = (down[pygame.K_RIGHT] or down[pygame.K_d]) - (down[pygame.K_LEFT] or down[pygame.K_a])
        y = (down[pygame.K_DOWN] or down[pygame.K_s]) - (down[pygame.K_UP] or down[pygame.K_w])
        game.update(
            1 / FPS if options.seconds else min(clock.tick(FPS) / 1000, 0.1), (x, y), down[pygame.K_SPACE]
        )
        game.draw(screen, font)
        pygame.display.flip()
    if options.screenshot:
        pygame.image.save(screen, options.screenshot)
    pygame.quit()
    return game


if __name__ == "__main__":
    main()
