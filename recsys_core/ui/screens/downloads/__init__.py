"""The Downloads page: results to take away, and the way back from a settings file."""
