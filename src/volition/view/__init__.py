"""Play a scenario in 3D, on Panda3D. It shows snapshots and calls the library: no rule lives here."""
