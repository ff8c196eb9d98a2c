"""From a submission to a result, and the store of attempts."""
