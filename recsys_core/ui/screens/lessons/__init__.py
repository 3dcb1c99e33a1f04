"""The screens of the Learn section, one file a lesson."""
