"""`bench`: times the baseline and a solution over a range of sizes."""
