"""Noise that may grow along the data. Large misses at its wide end are ordinary, and bend a curve by chance.

This claims no fan. It only spares an outlier or a bend the blame where a fan is too faint to be a finding.
"""

from typing import NamedTuple

import numpy as np

from lsviz.analysis.results.residual_tests import Misses
from lsviz.arrays import Vector

FLOORS = np.geomspace(0.003, 1, 8)  # σ at the quiet end, against its rise to the other.
PLAUSIBLE = 3.0  # In twice the log likelihood. This only raises doubt about other findings, so it is lenient.
ROUNDS = 2


class Spread(NamedTuple):
    """σ, up to a factor, as a straight line in one of several variables."""

    variable: int
    quiet: float
    loud: float
    floor: float

    def at(self, variables: list[Vector]) -> Vector:
        """At least 1."""
        share = (variables[self.variable] - self.quiet) / (self.loud - self.quiet)
        return 1 + np.maximum(share, 0) / self.floor


def evened(misses: Misses, sigma: Vector) -> Misses:
    """The misses of the fit that is weighted by this σ."""
    return Misses.off(misses.values / sigma, misses.basis / sigma[:, None])


def likeliest_spread(misses: Misses, variables: list[Vector]) -> Spread | None:
    """None if an even spread is about as likely."""
    candidates = [
        Spread(k, *ends, floor)
        for k, along in enumerate(variables)
        if (low := along.min()) < (high := along.max())
        for ends in ((low, high), (high, low))
        for floor in FLOORS
    ]
    if not candidates or misses.dof < 3 or not misses.rss:
        return None
    sigmas = np.array([candidate.at(variables) for candidate in candidates])
    scales, sizes = 2 * np.log(sigmas).sum(axis=1), misses.standardised
    for _ in range(ROUNDS):  # The loud end moves an unweighted curve, which inflates the quiet end's misses.
        best = int(np.argmin(scales + len(sizes) * np.log(((sizes / sigmas) ** 2).sum(axis=1))))
        sigma = sigmas[best]
        sizes = evened(misses, sigma).standardised * sigma
    return candidates[best] if gain(misses, sigma) > PLAUSIBLE else None


def gain(misses: Misses, sigma: Vector) -> float:
    """Over an even spread, in twice the restricted log likelihood, which allows for the fitted parameters."""
    basis = misses.basis / sigma[:, None]
    closer = misses.dof * np.log(np.divide(misses.rss, evened(misses, sigma).rss))  # Both may be 0.
    return float(closer - 2 * np.log(sigma).sum() - np.linalg.slogdet(basis.T @ basis)[1])
