"""Where an agent can stand, and how it gets from there to a goal. Only `mesh` needs Shapely."""
