"""Citations for this package's methods."""

GANSNER = "E. Gansner, Y. Koren and S. North, “Graph drawing by stress majorization”, Graph Drawing (2004)."
HALL = "K. Hall, “An r-dimensional quadratic placement algorithm”, Management Science 17 (1970)."
MAATEN = (
    "L. van der Maaten and G. Hinton, “Visualizing data using t-SNE”, Journal of Machine Learning "
    "Research 9 (2008)."
)
HU = "Y. Hu, “Efficient and high quality force-directed graph drawing”, Mathematica Journal 10 (2005)."
