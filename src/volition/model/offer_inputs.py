"""The names of the inputs that a scenario gives each offer. `world.definition.adverts` declares them."""

NEARNESS, FREE, REACHABLE, LIKED = "$nearness", "$free", "$reachable", "$liking"
OPEN, STOCKED, TRIP, TAKES = "$open", "$stocked", "$trip", "$takes"
GAIN = "$gain."
"""A need's name follows it."""
