"""Elements, controls, charts and forms, from which the other views are built."""
