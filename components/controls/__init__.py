"""The controls beside the network."""
