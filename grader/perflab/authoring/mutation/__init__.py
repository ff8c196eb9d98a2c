"""Mutation testing: measures a lab's checks by the bugs they catch in the staff's solutions."""
