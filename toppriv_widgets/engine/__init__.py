"""The algorithms. Nothing here knows of traitlets, Altair or Jupyter."""
