"""What the course's files say: its labs, their settings, and the solutions in them."""
