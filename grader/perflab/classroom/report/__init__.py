"""The class's static pages: those for staff, and the folder that may be published."""
