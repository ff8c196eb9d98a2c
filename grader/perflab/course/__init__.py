"""What the course files say: labs, slots, targets and editions."""
