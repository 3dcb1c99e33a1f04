"""The Compare page: runs side by side, cross-validation, tuning and a visitor's own predictions."""
