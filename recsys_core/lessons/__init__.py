"""The steps and numbers behind each lesson, taken from the same algorithms and measures as the rest of the app."""
