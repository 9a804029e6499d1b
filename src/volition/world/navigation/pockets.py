"""Find the parts of a floor that solid items cut off from the rest."""

from __future__ import annotations

from typing import NamedTuple

from volition.world.navigation.floor import Point
from volition.world.navigation.navmesh import NavMesh


class Pocket(NamedTuple):
    """A region of the furnished mesh that the bare mesh joins to a larger one."""

    area: float
    """The square metres in which an agent's centre may be."""
    inside: Point
    cut_from: int
    """The largest region that it would be joined to."""
    outside: Point
    """A point of that region."""


def find_pockets(furnished: NavMesh, bare: NavMesh | None) -> dict[int, Pocket]:
    """Return the pockets by region. `bare` is the mesh of the walls alone, or None if there are none."""
    regions = furnished.region_extents()
    largest: dict[int | None, int] = {}  # By region of the bare mesh.
    pockets = {}
    for region in sorted(regions, key=lambda each: -regions[each][0]):
        area, inside = regions[region]
        whole = None if bare is None else bare.region_at(inside)
        if largest.setdefault(whole, region) != region:
            pockets[region] = Pocket(area, inside, largest[whole], regions[largest[whole]][1])
    return pockets
