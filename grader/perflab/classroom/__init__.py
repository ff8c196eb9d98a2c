"""`class ...`: rosters, submissions, scores and gradebooks."""
