"""The ways of training that several algorithms have in common."""
