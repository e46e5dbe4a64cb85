"""Clustering by eigenvectors and k-means."""
