"""The global search: rounds of drawing, scoring and descending, until more rounds seem pointless."""

from itertools import permutations

import numpy as np

from lsviz.arrays import Matrix, Progress, Vector
from lsviz.solver.search.breaks import place_breaks
from lsviz.solver.search.descent import Candidates, descend
from lsviz.solver.search.draws import Clues, draw
from lsviz.solver.search.projection import Projection
from lsviz.solver.search.sample import has_pattern

MOST_ROUNDS = 24
# Costs closer than this share belong to the same minimum.
SAME = 1e-4


class Explorer:
    """`detail` holds more rows than `problem`, for periodograms. `held` is NaN where a value is to be drawn."""

    def __init__(self, problem: Projection, detail: Projection, held: Vector) -> None:
        self.problem, self.detail, self.held = problem, detail, held
        self.rng = np.random.default_rng(0)
        self.free = int(np.isnan(held).sum())
        components = problem.model.components
        self.components = components if len(components) > 1 else []

    def explore(self, progress: Progress) -> Candidates:
        if not self.free:
            return descend(self.problem, self.held[None])
        found = self._improved(self._fresh(self._clues(None)))
        fruitless = 0
        for number in range(1, MOST_ROUNDS):
            progress(number / (number + 4))  # The number of rounds is not known in advance.
            if fruitless >= self._patience(found):
                break
            before = found.cost
            found = self.again(found)
            fruitless = 0 if found.cost < before * (1 - 10 * SAME) else fruitless + 1
        return found

    def again(self, found: Candidates) -> Candidates:
        """One more round: fresh candidates, and the best so far with one component at a time drawn anew."""
        starts = [found.batch[:1], self._fresh(self._clues(None))]
        if self.components and np.isfinite(found.cost):
            clues = self._clues(found.best)
            starts += [self._reseeded(found.best, group, clues) for group in self.components]
            starts += [self._splits(found.best, clues)]
        rest = Candidates(found.batch[1:], found.costs[1:])
        return self._improved(np.vstack(starts)) | rest

    def _improved(self, starts: Matrix) -> Candidates:
        found = descend(self.problem, starts)
        placed = place_breaks(self.problem, found.best, reach=len(self.problem.sample))[None]
        if np.array_equal(placed[0], found.best):
            return found
        return Candidates(placed, self.problem.costs(placed)) | found

    def _patience(self, found: Candidates) -> int:
        """How many rounds in a row may find nothing better."""
        if not np.isfinite(found.cost):
            return 6
        if found.cost <= 1e6 * self.problem.sample.noise_floor:
            return 0
        agreeing = np.count_nonzero(found.costs <= found.cost * (1 + SAME))
        suspect = has_pattern(self.problem.residuals(found.best))
        if self.components:
            return 1 + suspect * min(self.free // 2, 4)
        if agreeing >= 3 and (self.free <= 2 or not suspect):
            return 0
        return self.free if agreeing < 3 else 1

    def _clues(self, searched: Vector | None) -> Clues:
        if searched is None:
            return Clues(self.problem.baseline_residuals, self.detail, self.detail.baseline_residuals)
        return Clues(self.problem.residuals(searched), self.detail, self.detail.residuals(searched))

    def _fresh(self, clues: Clues) -> Matrix:
        size = min(self.free, 4)
        return self._promising(self.held, clues, 48 * size, 4 + 2 * size)

    def _reseeded(self, best: Vector, group: list[int], clues: Clues) -> Matrix:
        held = best.copy()
        held[group] = self.held[group]
        return self._promising(held, clues, 24 * len(group), 3)

    def _splits(self, best: Vector, clues: Clues) -> Matrix:
        """Move a component next to another of its kind, since one often covers two features."""
        pairs = [(a, b) for a, b in permutations(self.components, 2) if len(a) == len(b)]
        pairs = [pairs[index] for index in self.rng.permutation(len(pairs))[:6]]
        splits = np.tile(best, (len(pairs), 1))
        if not pairs:
            return splits
        solution = self.problem.solve(best[None], jacobian=True)
        # A change that would alter the curve by a good part of the whole signal.
        reach = np.linalg.norm(self.problem.baseline_residuals) / np.linalg.norm(solution.jacobian[0], axis=1)
        for split, (moved, kept) in zip(splits, pairs, strict=True):
            shift = np.nan_to_num(0.15 * reach[kept] * self.rng.normal(size=len(kept)), posinf=0, neginf=0)
            split[moved], split[kept] = best[kept] + shift, best[kept] - shift
        return np.where(np.isnan(self.held), splits, best)

    def _promising(self, held: Vector, clues: Clues, drawn: int, kept: int) -> Matrix:
        batch = draw(self.problem, clues, np.tile(held, (drawn, 1)), self.rng)
        costs = self.problem.costs(batch)
        # The winners of separate heats are more varied than the overall best, which crowd into one valley.
        heats = np.array_split(np.arange(drawn), kept)
        return batch[[heat[costs[heat].argmin()] for heat in heats]]
