"""The commands for solving a lab, such as `list`, `grade`, `watch` and `test`."""
