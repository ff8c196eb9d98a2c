"""The terminal, pages and charts. Nothing here knows a feature."""
