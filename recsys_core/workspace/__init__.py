"""One visitor's uploads, runs and links."""
