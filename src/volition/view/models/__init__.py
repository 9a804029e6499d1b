"""3D models: how they are built or loaded, and the built-in ones."""
