"""From one graph, or from raw edges, to another graph."""
