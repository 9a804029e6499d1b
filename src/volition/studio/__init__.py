"""The editor in the browser. `state` holds what it knows, `views` draws that, and `server` serves it."""
