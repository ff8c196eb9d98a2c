"""The one result model, and the store of attempts."""
