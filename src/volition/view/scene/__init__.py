"""The 3D scene: the floor, the items, the animated figures and the camera."""
