"""The term-by-term derivation of a score."""
