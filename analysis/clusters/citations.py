"""References for this package's methods."""

BLONDEL = (
    "V. Blondel, J.-L. Guillaume, R. Lambiotte and E. Lefebvre, “Fast unfolding of communities in large "
    "networks”, Journal of Statistical Mechanics (2008)."
)
HUBERT = "L. Hubert and P. Arabie, “Comparing partitions”, Journal of Classification 2 (1985)."
LUXBURG = "U. von Luxburg, “A tutorial on spectral clustering”, Statistics and Computing 17 (2007)."
NG = (
    "A. Ng, M. Jordan and Y. Weiss, “On spectral clustering: analysis and an algorithm”, Advances in "
    "Neural Information Processing Systems 14 (2001)."
)
BENSON = (
    "A. Benson, D. Gleich and J. Leskovec, “Higher-order organization of complex networks”, "
    "Science 353 (2016)."
)
KANNAN = (
    "R. Kannan, S. Vempala and A. Vetta, “On clusterings: good, bad and spectral”, "
    "Journal of the ACM 51 (2004)."
)
MASLOV = (
    "S. Maslov and K. Sneppen, “Specificity and stability in topology of protein networks”, "
    "Science 296 (2002)."
)
TRAAG = (
    "V. Traag, L. Waltman and N. van Eck, “From Louvain to Leiden: guaranteeing well-connected communities”, "
    "Scientific Reports 9 (2019)."
)
ZHANG = (
    "L. Zhang and T. Peixoto, “Statistical inference of assortative community structures”, Physical Review "
    "Research 2 (2020)."
)
