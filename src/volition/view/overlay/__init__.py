"""All that is drawn in 2D over the scene: panels, name tags and bubbles."""
