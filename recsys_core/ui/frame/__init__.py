"""What surrounds every page: navigation, the session and the head."""
