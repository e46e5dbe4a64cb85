"""Tables and graphs as the bytes of a file."""

from .graphs import to_gexf, to_graphml
from .saving import save
from .tables import to_csv, to_excel

__all__ = ["save", "to_csv", "to_excel", "to_gexf", "to_graphml"]
