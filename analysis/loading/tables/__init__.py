"""Tables: their cells, the roles of their columns, and the shapes of graph that they hold."""
