"""Citations for this package's methods."""

CHUNG = "F. Chung, “Spectral Graph Theory”, American Mathematical Society (1997)."
FIEDLER = "M. Fiedler, “Algebraic connectivity of graphs”, Czechoslovak Mathematical Journal 23 (1973)."
QIN = (
    "T. Qin and K. Rohe, “Regularized spectral clustering under the degree-corrected stochastic "
    "blockmodel”, Advances in Neural Information Processing Systems 26 (2013)."
)
