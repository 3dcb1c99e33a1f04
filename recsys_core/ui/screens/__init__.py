"""The pages' bodies, one module or folder a page."""
