"""What training returns: scores, lists and their terms."""
