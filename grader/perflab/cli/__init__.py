"""The commands. Only this layer and `render` talk to the user."""
