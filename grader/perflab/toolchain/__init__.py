"""Building trusted kits and submissions, and starting their processes."""
