"""Frames a second of the house at 1280x720 on software OpenGL. It needs Xvfb and Mesa.

The baseline is the same window with nothing in it.
"""

import multiprocessing
import os
import statistics
import subprocess
import time

from timing import machine, verdict

import volition
from volition.view.controls import Controls
from volition.view.playback import Playback
from volition.view.screen import Window
from volition.view.viewer import Viewer

FRAMES, ROUNDS = 90, 5


def measure() -> None:
    window = Window((1280, 720))
    viewer = Viewer(Playback(volition.Reloader("house"), 0), window)
    controls = Controls(viewer, window)
    viewer.skip_to(60)
    viewer.select("ana")

    def empty() -> None:
        viewer.scene.root.hide()
        window.draw([])
        viewer.scene.root.show()

    def through(following: str | None) -> None:
        viewer.camera.following = following
        controls.frame(1 / 30)

    rivals = {"empty": empty, "overview": lambda: through(None), "follow": lambda: through("ana")}
    frames: dict[str, list[tuple[float, float]]] = {name: [] for name in rivals}
    for turn in range(ROUNDS + 1):
        for name, frame in rivals.items():
            for _ in range(FRAMES if turn else 10):
                wall, cpu = time.perf_counter(), time.process_time()
                frame()
                frames[name] += [(time.perf_counter() - wall, time.process_time() - cpu)] * bool(turn)

    print(f"{machine()}, {os.cpu_count()} cores, {window.output.get_gsg().driver_renderer}")
    for name, times in frames.items():
        walls, cpus = zip(*times, strict=True)
        rate, slow = 1 / statistics.mean(walls), statistics.quantiles(walls, n=100)[-1]
        target = "" if name == "empty" else verdict(rate >= 30, "30 frames a second")
        print(
            f"{name:9} {rate:6.1f} frames a second, {1000 * statistics.mean(cpus):5.1f} ms of CPU a frame "
            f"(all threads), 99% within {1000 * slow:.0f} ms {target}"
        )
    window.close()


if __name__ == "__main__":
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            os.environ |= {"DISPLAY": f":{server.stdout.readline().strip()}", "LIBGL_ALWAYS_SOFTWARE": "1"}
            child = multiprocessing.get_context("spawn").Process(target=measure)  # It must end before Xvfb.
            child.start()
            child.join()
        finally:
            server.terminate()
