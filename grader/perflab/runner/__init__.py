"""`doctor`, `calibrate` and `audit`: checking a machine that grades."""
