"""`explain`: shows where a solution's time goes, and why."""
