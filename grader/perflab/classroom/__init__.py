"""A class: its roster, submissions, scores and gradebooks."""
