"""The Terms model: tick or type basis functions."""

from itertools import combinations

from lsviz.controls.parts import Box, Part, Several, words
from lsviz.documents.commands.remodelling import ChooseTerms
from lsviz.documents.study import Study
from lsviz.errors import LsvizError
from lsviz.formulas.parse import parse_expression
from lsviz.formulas.tree import Expr
from lsviz.spec import Term, Terms

_SHAPES = ("{}", "{}²", "√{}", "1/{}", "log({})", "e^{}", "sin({})", "cos({})")
_MOST_OFFERED = 3  # Columns. The terms of further ones are typed.


def first(study: Study) -> Terms:
    return Terms(tuple(map(Term, ["1", *_variables(study)])))


def parts(study: Study, model: Terms) -> list[Part]:
    variables = _variables(study)
    known = [term.basis for term in model.terms]
    offered = [shape.format(name) for name in variables[:_MOST_OFFERED] for shape in _SHAPES]
    offered += [f"{a}·{b}" for a, b in combinations(variables[:_MOST_OFFERED], 2)]
    # A term that was typed or suggested takes the place of the one on offer that means the same.
    spelled = {_meaning(study, basis): basis for basis in known}
    offered = [spelled.get(_meaning(study, basis), basis) for basis in offered]

    found: list[Part] = [
        Several("Terms to add up", ChooseTerms(), known, [*dict.fromkeys(["1", *offered, *known])])
    ]
    if len(variables) > 1:
        aliases = zip(variables, study.spec.x, strict=True)
        found.append(words(", ".join(f"{alias} is {name}" for alias, name in aliases)))
    return [*found, Box("A term of your own", ChooseTerms(), "", f"such as sin(2{variables[0]})")]


def _meaning(study: Study, basis: str) -> Expr | str:
    aliases = dict(zip(_variables(study), study.spec.x, strict=True))
    try:
        return parse_expression(basis, tuple(study.columns), aliases | {"x": study.spec.x[0]})
    except LsvizError:
        return basis


def _variables(study: Study) -> list[str]:
    count = len(study.spec.x)
    return ["x"] if count == 1 else [f"x{i}" for i in range(1, count + 1)]
