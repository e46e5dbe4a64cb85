"""Eigencut behind the interfaces of scikit-learn and networkx."""
