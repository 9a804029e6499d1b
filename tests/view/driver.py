"""A real window, in a process of its own: it evaluates each line that it is sent, and answers in JSON."""

import json
import sys

import volition
from volition.view.controls import Controls
from volition.view.overlay.cards import TextMark
from volition.view.playback import Playback
from volition.view.screen import Window
from volition.view.viewer import Viewer

window = Window((1280, 720))
viewer = playback = controls = None


def start(file, seed=0):
    global viewer, playback, controls
    playback = Playback(volition.Reloader(file, interval=0), seed)
    viewer = Viewer(playback, window)
    controls = Controls(viewer, window)
    frames(1, 0)


def frames(count, seconds=1 / 30):
    for _ in range(count):
        controls.frame(seconds)


def texts():
    return [mark.text for each in viewer.shown for mark in each.card.marks if isinstance(mark, TextMark)]


for line in sys.stdin:
    print(json.dumps(eval(line)), flush=True)
window.close()
