"""Looking after a runner: its health, its targets and its error rate."""
