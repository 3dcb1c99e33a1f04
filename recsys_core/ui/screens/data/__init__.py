"""The Data page: taking a file in, and showing what was made of it."""
