"""Measures, the verdict, tuning and diagnosis."""
