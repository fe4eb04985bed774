"""How unlikely a count is, as a log likelihood ratio."""

import numpy as np
from scipy.special import rel_entr

from analytics.arrays import Floats


def surprise(seen: Floats, size: Floats | float, usual: Floats, usual_size: Floats | float) -> Floats:
    """Evidence that the Poisson rate seen/size exceeds usual/usual_size: half the G statistic, or 0."""
    pooled = (seen + usual) / np.maximum(size + usual_size, np.finfo(float).tiny)
    evidence = rel_entr(seen, pooled * size) + rel_entr(usual, pooled * usual_size)
    return np.where(seen * usual_size > usual * size, evidence, 0.0)
