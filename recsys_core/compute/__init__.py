"""What the kernels are built from: compilation, vector lanes, random numbers and threads."""
