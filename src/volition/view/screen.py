"""Where the picture goes: a window, or a buffer that needs neither a display nor OpenGL."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from typing import Any

from panda3d import core
from PIL import Image

from volition.errors import UsageError
from volition.view.overlay.cards import Card, PlacedCard
from volition.view.theme import SKY, rgb
from volition.world.navigation.floor import Point

_SETTINGS = """
notify-level fatal
print-pipe-types false
textures-power-2 none
model-cache-dir
vfs-case-sensitive false
"""
_SOFTWARE = re.compile("llvmpipe|softpipe|swrast|software|basic render|gdi generic", re.IGNORECASE)
_NO_WINDOW = (
    "cannot open a window: {}. Run this on a desktop, or draw a picture with no window: "
    "add --screenshot OUT.png --at 60"
)


class _Screen:
    def __init__(self) -> None:
        self._settings = core.load_prc_file_data("volition", _SETTINGS)
        self._pipes = core.GraphicsPipeSelection.get_global_ptr()
        self._engine = core.GraphicsEngine.get_global_ptr()
        self.output: Any = None

    def _open(self, pipe: Any, properties: Any, flags: int, samples: int = 0) -> bool:
        wanted = core.FrameBufferProperties()
        wanted.rgb_color, wanted.depth_bits, wanted.multisamples = True, 24, samples
        wanted.back_buffers = int(flags == core.GraphicsPipe.BF_require_window)
        if pipe is not None and pipe.is_valid():
            self.output = self._engine.make_output(pipe, "volition", 0, wanted, properties, flags)
            self._engine.open_windows()
        if self.output is None or not self.output.is_valid():
            return False
        self.output.set_clear_color_active(True)
        self.output.set_clear_color((*rgb(SKY), 1))
        self._region = self.output.make_display_region()
        return True

    def look_through(self, camera: Any) -> None:
        self._region.camera = camera

    @property
    def pixels(self) -> tuple[int, int]:
        return max(self.output.get_x_size(), 1), max(self.output.get_y_size(), 1)

    @property
    def scale(self) -> float:
        """Pixels to each unit of a card."""
        width, height = self.pixels
        if width >= 1280 and height >= 720:
            return int(min(width / 1280, height / 720) * 4) / 4
        return min(1.0, width / 1024, height / 640)

    @property
    def size(self) -> Point:
        return self.pixels[0] / self.scale, self.pixels[1] / self.scale

    def picture(self) -> Image.Image:
        """Return the last frame."""
        shot = self.output.get_screenshot()
        size = (shot.get_x_size(), shot.get_y_size())
        data = bytes(shot.get_ram_image_as("RGB"))
        return Image.frombytes("RGB", size, data, "raw", "RGB", 0, -1)

    def close(self) -> None:
        if self.output is not None:
            self._engine.remove_window(self.output)
        core.unload_prc_file(self._settings)


class Canvas(_Screen):
    """An offscreen software renderer. It draws larger than asked and scales down, for smooth edges."""

    def __init__(self, pixels: tuple[int, int]) -> None:
        super().__init__()
        self._pixels = pixels
        times = max(min(3, 4000 // max(pixels)), 1)
        self._pipes.make_module_pipe("p3tinydisplay")  # This registers its pipes.
        pipe = self._pipes.make_pipe("TinyOffscreenGraphicsPipe", "p3tinydisplay")
        large = core.WindowProperties.size(pixels[0] * times, pixels[1] * times)
        if not self._open(pipe, large, core.GraphicsPipe.BF_refuse_window):
            self.close()
            raise UsageError(
                "Panda3D's software renderer does not load. On Linux, it needs the package libx11-6."
            )

    @property
    def pixels(self) -> tuple[int, int]:
        return self._pixels

    def look_through(self, camera: Any) -> None:
        super().look_through(camera)
        white = core.Material()  # Without one, this renderer counts the colour of a lit vertex twice.
        white.ambient = white.diffuse = (1, 1, 1, 1)
        camera.node().initial_state = core.RenderState.make(core.MaterialAttrib.make(white))

    def draw(self, cards: list[PlacedCard]) -> None:
        self._engine.render_frame()
        self._cards = cards

    def picture(self) -> Image.Image:
        image = super().picture().resize(self._pixels, Image.Resampling.BOX)
        for each in self._cards:
            painted = each.card.paint(self.scale)
            mask = painted.getchannel("A").point([round(level * each.opacity) for level in range(256)])
            image.paste(painted, (round(each.x * self.scale), round(each.y * self.scale)), mask)
        return image


class Window(_Screen):
    def __init__(self, pixels: tuple[int, int]) -> None:
        if sys.platform not in ("win32", "darwin") and not os.environ.get("DISPLAY"):
            raise UsageError(_NO_WINDOW.format("there is no display"))
        super().__init__()
        properties = core.WindowProperties.size(*pixels)
        properties.title, properties.open = "Volition", True
        pipe = self._pipes.make_module_pipe("pandagl")
        flags = core.GraphicsPipe.BF_require_window
        opened = self._open(pipe, properties, flags, samples=4)
        if opened and _SOFTWARE.search(self.output.get_gsg().driver_renderer):
            self._engine.remove_window(self.output)  # Smooth edges would halve its speed.
            opened = self._open(pipe, properties, flags)
        if not opened:
            self.close()
            raise UsageError(_NO_WINDOW.format("the display does not answer, or has no OpenGL"))
        self.output.set_window_event("")
        self._flat = core.NodePath("cards")
        self._flat.set_depth_test(False)
        self._flat.set_depth_write(False)
        self._flat.set_transparency(True)
        self._flat.set_antialias(core.AntialiasAttrib.M_none)
        self._lens = core.OrthographicLens()
        self._lens.set_near_far(-1, 1)
        above = self.output.make_display_region()
        above.sort = 1
        above.camera = self._flat.attach_new_node(core.Camera("cards", self._lens))
        self._sprites: dict[object, _Sprite] = {}

    @property
    def closed(self) -> bool:
        return bool(self.output.is_closed())

    @property
    def pointer(self) -> Point | None:
        at = self.output.get_pointer(0)
        return (at.x / self.scale, at.y / self.scale) if at.in_window else None

    def events(self) -> Iterator[tuple[str, str]]:
        """Yield `("down", button)`, `("up", button)` or `("typed", character)` for each input event."""
        kinds = {core.ButtonEvent.T_down: "down", core.ButtonEvent.T_up: "up"}
        heard = self.output.get_input_device(0).get_button_events()
        for event in heard.events:
            if event.type == core.ButtonEvent.T_keystroke:
                yield "typed", chr(event.keycode)
            elif event.type in kinds:
                yield kinds[event.type], event.button.name

    def set_title(self, title: str) -> None:
        self.output.request_properties(core.WindowProperties(title=f"{title} - Volition"))

    def draw(self, cards: list[PlacedCard]) -> None:
        (width, height), scale = self.pixels, self.scale
        self._lens.set_film_size(width, height)
        self._lens.set_film_offset(width / 2, -height / 2)
        old, self._sprites = self._sprites, {}
        for each in cards:
            sprite = self._sprites[each.key] = old.pop(each.key) if each.key in old else _Sprite(self._flat)
            sprite.show(each.card, scale)
            sprite.node.set_pos(round(each.x * scale), 0, -round(each.y * scale))
            sprite.node.set_alpha_scale(each.opacity)
        for sprite in old.values():
            sprite.node.remove_node()
        self._engine.render_frame()


class _Sprite:
    def __init__(self, parent: Any) -> None:
        quad = core.CardMaker("card")
        quad.set_frame(0, 1, -1, 0)
        self.node, self._texture = parent.attach_new_node(quad.generate()), core.Texture("card")
        self._texture.minfilter = self._texture.magfilter = core.SamplerState.FT_nearest
        self.node.set_texture(self._texture)
        self._painted: object = None

    def show(self, card: Card, scale: float) -> None:
        if (wanted := (card.width, card.height, card.marks, scale)) == self._painted:
            return
        self._painted = wanted
        image = card.paint(scale)
        texture = self._texture
        if (texture.get_x_size(), texture.get_y_size()) != image.size:
            texture.setup_2d_texture(*image.size, core.Texture.T_unsigned_byte, core.Texture.F_rgba)
            self.node.set_scale(max(image.width, 1), 1, max(image.height, 1))
        texture.set_ram_image(image.tobytes("raw", "BGRA", 0, -1))
