"""The mathematics and the file formats. Nothing here imports Dash, Flask or Plotly."""
