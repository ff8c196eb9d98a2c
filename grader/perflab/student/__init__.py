"""`list`, `grade`, `watch`, `hint` and `practice`: the commands for solving a lab."""
