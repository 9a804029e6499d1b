"""Light, and the soft shadows that it casts on the floor. They are painted once, so they need no shader."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from panda3d.core import AmbientLight, CardMaker, DirectionalLight, NodePath, SamplerState, Texture, Vec3
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from volition.view.models.mesh import Mesh, Vertices
from volition.world.definition.map import Area

_SUN = (0.62, 0.3, -1.0)
_SHADE = (158, 160, 192)


def light(root: Any) -> None:
    ambient = AmbientLight("sky")
    ambient.set_color((0.6, 0.6, 0.63, 1))
    root.set_light(root.attach_new_node(ambient))
    for direction, colour in ((_SUN, (0.46, 0.44, 0.38, 1)), ((-0.4, 0.9, -0.05), (0.23, 0.22, 0.2, 1))):
        lamp = DirectionalLight("sun")
        lamp.set_direction(Vec3(*direction).normalized())
        lamp.set_color(colour)
        root.set_light(root.attach_new_node(lamp))


def shaded_floor(bounds: Area, tiles: Iterable[tuple[Area, str]], casters: Iterable[Vertices]) -> Any:
    """Return the floor's node. Textures are slow on software OpenGL, so only shadowed tiles get one."""
    shade, plain, touched = _shade(bounds, casters), Mesh(), Mesh()
    across, up = shade.width / bounds[2], shade.height / bounds[3]
    for (x, y, wide, high), colour in tiles:
        left, low = (x - bounds[0]) * across, (y - bounds[1]) * up
        under = shade.crop((int(left), int(low), int(left + wide * across) + 1, int(low + high * up) + 1))
        (touched if under.getbbox() else plain).patch(x, y, x + wide, y + high, 0, colour)
    tint = Image.new("RGBA", shade.size, "white")
    tint.paste(_SHADE, mask=shade)
    floor, textured = plain.node(), touched.node(bounds)
    textured.set_texture(_texture(tint))
    textured.reparent_to(floor)
    floor.set_light_off()
    floor.set_bin("background", 0)  # Nothing is under it, so it needs no depth.
    floor.set_depth_test(False)
    floor.set_depth_write(False)
    return floor


def _shade(bounds: Area, casters: Iterable[Vertices]) -> Image.Image:
    """Return a grey image of the depth of shadow on the floor, from arrays of triangles."""
    size = 1024 if max(bounds[2:]) <= 24 else 2048
    scale = size / np.array(bounds[2:])
    cast, under = Image.new("L", (size, size)), Image.new("L", (size, size))
    for triangles in casters:
        for image, ray in ((cast, _SUN), (under, (0.0, 0.0, -1.0))):
            normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
            lit = triangles[(normals @ ray < -1e-9) & (triangles[..., 2].max(axis=1) > 0.06)]
            if image is under:
                lit = lit[lit[..., 2].min(axis=1) < 1.9]
            flat = (lit[..., :2] + lit[..., 2:] * ray[:2] - bounds[:2]) * scale
            pen = ImageDraw.Draw(image)
            for corners in np.clip(flat, -size, 2 * size).reshape(-1, 6).tolist():
                pen.polygon(corners, fill=255)
    cast = cast.filter(ImageFilter.GaussianBlur(np.maximum(0.035 * scale, 0.8).tolist()))
    under = under.filter(ImageFilter.GaussianBlur((0.2 * scale).tolist())).point(lambda level: level * 0.75)
    both = ImageChops.screen(cast.point(lambda level: level * 0.85), under)
    return both.point(lambda level: max(level - 3, 0))


def blob() -> Any:
    """Return a blob shadow, to lay at a character's feet."""
    image = Image.new("L", (64, 64))
    ImageDraw.Draw(image).ellipse((10, 10, 54, 54), fill=125)
    shade = Image.new("RGBA", image.size, (25, 25, 60))
    shade.putalpha(image.filter(ImageFilter.GaussianBlur(4)))
    card = CardMaker("shadow")
    card.set_frame(-0.5, 1.15, -0.45, 0.45)
    node = NodePath(card.generate())
    node.set_pos_hpr((0, 0, 0.03), (np.degrees(np.arctan2(_SUN[1], _SUN[0])), -90, 0))
    node.set_texture(_texture(shade))
    node.set_transparency(True)
    node.set_depth_write(False)
    node.set_light_off()
    return node


def _texture(image: Image.Image) -> Any:
    texture = Texture("shadow")
    texture.setup_2d_texture(*image.size, Texture.T_unsigned_byte, Texture.F_rgba)
    texture.set_ram_image(image.tobytes("raw", "BGRA"))
    texture.wrap_u = texture.wrap_v = SamplerState.WM_clamp
    texture.minfilter = texture.magfilter = SamplerState.FT_linear
    texture.quality_level = Texture.QL_best
    return texture
