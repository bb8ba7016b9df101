"""OSC and TUIO, as input to a session."""
