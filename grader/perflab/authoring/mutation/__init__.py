"""Measures a lab's checks by the mutations that they find in the staff's solutions."""
