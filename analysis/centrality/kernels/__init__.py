"""The numeric kernels of the measures, which take and return plain arrays."""
