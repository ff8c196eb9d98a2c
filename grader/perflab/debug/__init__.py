"""`debug`: replays a failing case."""
