"""The pictures of the lessons: few marks and large type, for a projector."""
