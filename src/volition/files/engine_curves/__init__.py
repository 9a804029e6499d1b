"""Import curves that were drawn in Unity or Godot."""
