"""Hot loops: free functions on plain arrays."""
