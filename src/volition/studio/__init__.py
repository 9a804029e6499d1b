"""The editor in the browser. `session` holds its state, `views` draws that, and `server` serves it."""
