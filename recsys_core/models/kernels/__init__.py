"""The compiled loops of scoring and ranking."""
