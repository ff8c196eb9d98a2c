"""Terminal output, pages and charts. Nothing here depends on a particular feature."""
