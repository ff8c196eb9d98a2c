"""Measures a lab's checks by the slips that they find in the staff's solutions."""
