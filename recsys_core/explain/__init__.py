"""What a model has learnt, in forms that a person can read: maps, windows and reasons."""
