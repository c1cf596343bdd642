"""With several x: which columns, squares and products earn their place, tried one change at a time."""

import math
from functools import cache
from itertools import combinations

from lsviz.analysis.results.fit import Fit
from lsviz.analysis.selection.contest import Contest
from lsviz.analysis.selection.term_scores import Choice, Product, TermScores
from lsviz.formulas.parse import parse_expression, quote
from lsviz.formulas.printing import show
from lsviz.formulas.vocabulary import Vocabulary
from lsviz.spec import Formula, Line, Spec, Term, Terms
from lsviz.wording import listed

MOST_NAMED = 5
MOST_CROSSED = 6  # Columns whose products are tried. Their number grows as its square.


def try_terms(contest: Contest) -> None:
    columns = contest.spec.x
    numeric = [x.name for x in contest.flat.fit.problem.sample.predictors]
    plain: list[Product] = [(name,) for name in columns]

    def fitted(choice: Choice) -> Fit | None:
        x = tuple(name for name in columns if (name,) in choice)
        crossed = sorted(product for product in choice if len(product) > 1)
        bases = ["1", *map(quote, x), *map(_typed, crossed)]
        return contest.attempt(Terms(tuple(map(Term, bases))) if crossed else Line(), x) if x else None

    def luck(choice: Choice) -> float:
        factors, crossed = sum(map(len, choice)), sum(len(product) > 1 for product in choice)
        return factors * math.log(len(columns)) + 2 * crossed

    sums = TermScores(contest.flat.fit, plain)

    @cache
    def score(choice: Choice) -> float:
        return sums.score(choice) + luck(choice) if choice else math.inf

    def climb(choice: Choice, moves: list[Product]) -> Choice:
        """A round makes every change that helps, best first, so that many columns need few rounds."""
        while True:
            scores = {product: score(_toggled(choice, product)) for product in moves}
            helpful = [product for product in moves if scores[product] < score(choice)]
            if not helpful:
                return choice
            for product in sorted(helpful, key=scores.__getitem__):
                choice = min(choice, _toggled(choice, product), key=score)

    everything = frozenset(plain)
    # From both ends, because columns that matter only together are never added one at a time.
    linear = min(climb(frozenset(), plain), climb(everything, plain), key=score)
    contest.report(0.4)
    crossable = sorted(columns, key=lambda name: (name,) not in linear)[:MOST_CROSSED]
    second = [*((name, name) for name in numeric), *combinations(sorted(crossable), 2)]
    sums = TermScores(contest.flat.fit, [*plain, *second])
    curved = climb(linear, [*plain, *second])
    contest.report(0.8)
    near = sorted((_toggled(curved, product) for product in plain), key=score)[:1]
    for choice in dict.fromkeys([curved, linear, everything, *near]):
        contest.enter(fitted(choice), luck(choice))
    _try_powers(contest, tuple(name for name in columns if (name,) in curved), numeric)
    contest.report(1.0)


def earned_places(best: Fit, spec: Spec) -> str:
    """Which columns and terms the best model kept, and which it did without."""
    kept, dropped = list(best.spec.x), [name for name in spec.x if name not in best.spec.x]
    if isinstance(best.spec.model, Terms):
        crossed = best.spec.model.terms[1 + len(kept) :]
        kept += [show(parse_expression(term.basis, spec.x), "display") for term in crossed]
    text = f"{listed(kept)} {'earns its' if len(kept) == 1 else 'earn their'} place"
    if dropped:
        which = listed(dropped) if len(dropped) <= MOST_NAMED else f"the other {len(dropped)} columns"
        text += f"; {which} {'adds' if len(dropped) == 1 else 'add'} nothing clear"
    return f"{text}."


def _toggled(choice: Choice, product: Product) -> Choice:
    """A product brings its columns in with it, and a column takes its products out."""
    if product not in choice:
        return choice | {product, *((name,) for name in product)}
    return frozenset(
        kept for kept in choice if kept != product and not (len(product) == 1 and product[0] in kept)
    )


def _typed(product: Product) -> str:
    first, second = map(quote, product)
    return f"{first}^2" if first == second else f"{first}*{second}"


def _try_powers(contest: Contest, x: tuple[str, ...], numeric: list[str]) -> None:
    """A product of powers, which is how sizes and rates usually combine."""
    if not 1 < len(x) <= 4 or contest.flat.fit.dates:
        return
    if all(name in numeric and contest.columns[name].min() > 0 for name in x):
        own = Vocabulary(tuple(contest.whole.columns)).unused
        powers = "*".join(f"{quote(name)}^{own(f'power{k}')}" for k, name in enumerate(x, 1))
        fit = contest.attempt(Formula(f"{quote(contest.spec.y)} = {own('scale')}*{powers}"), x)
        contest.enter(fit, len(x) * math.log(len(contest.spec.x)))
