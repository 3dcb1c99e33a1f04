"""Values in, a Plotly figure out. Nothing here draws."""
