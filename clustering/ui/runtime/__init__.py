"""A visitor's session, the events that change it, and waiting for long work."""
