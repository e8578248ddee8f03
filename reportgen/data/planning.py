"""A spec and the data's headers -> a Plan, or an error that names the key at fault."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from reportgen.data.binary_outcome import as_binary
from reportgen.data.derived import inlined
from reportgen.data.plan import Plan, no_rows
from reportgen.data.resolving import Resolver
from reportgen.data.roles import Roles, Weights, roles_of
from reportgen.errors import ReportgenError, located, suggestion
from reportgen.formulas.nodes import BASES, CONDITIONS, CROSSED, LOGS, Node, call, name, number, operation
from reportgen.formulas.syntax import parse_terms
from reportgen.formulas.terms import Formula, expand, in_order, variables_of
from reportgen.spec.expressions import parse_expressions
from reportgen.spec.keys import Spec
from reportgen.tables import Header, find_column


def make_plan(spec: Spec, file_headers: Mapping[str, Header]) -> Plan:
    parsed, place, resolver = parse_expressions(spec), spec.origin.place, Resolver(spec, file_headers)
    for column, node in parsed.derive.items():
        with located(place("derive", column)):
            resolver.define(column, resolver.expression(node))
    with located(place("filter")):
        keep = parsed.filter and resolver.expression(parsed.filter)
        if keep and not (keep.applies(*CONDITIONS) or keep.kind == "name" or keep.calls("missing")):
            raise ReportgenError(f"'{keep}' is not a condition. Write a comparison, such as area < 4000.")
    change = {}
    for key, node in parsed.change.items():
        with located(place("change", key)):
            change[key] = resolver.condition(node)
    sides = []
    for model in parsed.models:
        with located(model.place):
            absorbed = [resolver.absorbed(node) for node in model.absorbed]
            sides.append((resolver.expression(model.outcome), resolver.terms(model.terms), absorbed))
    further = []
    for i, node in enumerate(parsed.outcomes):
        with located(place("outcomes", i)):
            further.append(resolver.expression(node))
    exposure = spec.exposure and resolver.role(("exposure",), spec.exposure, True)
    plan = Plan(
        spec=spec,
        headers=resolver.headers,
        derive=resolver.derive,
        filter=keep,
        variables=resolver.variables(),
        roles=_with_change(roles_of(spec, resolver.role), change),
        ignored=resolver.ignored(),
        considered=resolver.considered(),
        names=tuple(model.name for model in parsed.models),
        places=tuple(model.place for model in parsed.models),
        primary=parsed.primary,
    )
    formulas = []
    without_further = replace(plan, ignored=plan.ignored | _columns_of(plan, further))  # for '.'
    for model, side in zip(parsed.models, sides, strict=True):
        with located(model.place):
            formulas.append(_formula(without_further, *side, exposure))
    plan = _with_focus(replace(plan, formulas=tuple(formulas)))
    _check_keys(plan)
    return _with_further(plan, further) if further else plan


def _with_further(plan: Plan, further: list[Node]) -> Plan:
    """A plan for each other outcome. None of them sees the columns of the rest."""
    place = plan.spec.origin.place
    if not (plan.focus or plan.spec.change):
        raise ReportgenError(
            f"{place('outcomes')}: several outcomes share one question. Add 'focus: COLUMN', or 'change'."
        )
    plans = [plan]
    for i, node in enumerate(further):
        with located(place("outcomes", i)):
            other = _for_outcome(plan, i, node)
            if other.formula.outcome in (each.formula.outcome for each in plans):
                raise ReportgenError(f"'{node}' is an outcome already. List each once.")
            for key, listed in (("ignore", plan.ignored), ("consider", plan.considered or ())):
                if both := [column for column in node.names() if column in listed]:
                    raise ReportgenError(f"'{both[0]}' is under {key} too. Take it out of one of them.")
        plans.append(other)
    columns = _columns_of(plan, [*plan.outcomes, *further]) - (plan.considered or set())
    own, *others = (replace(p, ignored=p.ignored | (columns - p.sources(p.used))) for p in plans)
    return replace(own, further=tuple(others))


def _for_outcome(plan: Plan, index: int, left: Node) -> Plan:
    spec, own = plan.spec.for_outcome(index), plan.formula
    other = replace(plan, spec=spec, names=(plan.names[plan.primary],), primary=0, is_further=True)
    if own.has_trials and not spec.trials:
        required = tuple(column for column in plan.roles.required if column != plan.weights.column)
        other = replace(other, roles=replace(plan.roles, weights=Weights(), required=required))
    formula = replace(own, outcome=_outcome(other, left), family=spec.family, has_trials=bool(spec.trials))
    if spec.family != own.family and not (formula.traits.counts and own.traits.counts):
        formula = replace(formula, offsets=())  # an offset is on its own family's scale
    _check_terms(formula)
    return replace(other, formulas=(formula,), places=(spec.origin.place("outcomes", index),))


def _columns_of(plan: Plan, outcomes: list[Node]) -> set[str]:
    """Theirs, those that they are made from, and those that are made from them."""
    own = set(variables_of(outcomes))
    return plan.sources(own) | {c for c in plan.derive if plan.sources([c], through_lags=False) & own}


def _with_change(roles: Roles, change: dict[str, str]) -> Roles:
    if change and "group" not in change:
        return replace(roles, after=change["after"], required=(*roles.required, change["after"]))
    return replace(roles, asked=tuple(change.values()))


def _formula(plan: Plan, left: Node, right: Node, absorbed: list[str], exposure: str | None) -> Formula:
    if plan.roles.after:
        absorbed = [str(plan.roles.subject), str(plan.roles.time), *absorbed]
    outcome, columns = _outcome(plan, left), tuple(dict.fromkeys(absorbed))
    taken = plan.sources(outcome.names()) | {*plan.roles.columns, *plan.ignored, *columns, exposure}
    taken |= plan.sources(filter(None, [plan.roles.after]))
    crossed = {column: node for column, node in plan.derive.items() if node.calls(CROSSED)}
    taken |= {*crossed, *variables_of([crossed[column] for column in columns if column in crossed])}
    others = [c for c in plan.headers if c not in taken and not plan.sources([c]) & set(outcome.names())]
    terms = expand(right, others, plan.is_category)
    offsets = [term[0].args[0] for term in terms if len(term) == 1 and term[0].calls("offset")]
    kept = [term for term in terms if not (len(term) == 1 and term[0].calls("offset"))]
    if exposure and call("log", name(exposure)) not in offsets:
        offsets.append(call("log", name(exposure)))
    if plan.spec.change and not plan.roles.after:
        # First, so that a control which repeats them is the one to be left out.
        group, after = map(name, plan.roles.asked)
        kept = [(group,), (after,), (group, after), *kept]
    if columns:  # the absorbed effects hold a constant in any case
        kept.append(())
    formula = Formula(
        outcome, in_order(kept), tuple(offsets), columns, plan.spec.family, bool(plan.spec.trials)
    )
    plain_counts = formula.traits.counts and formula.traits.canonical
    if plan.roles.after and not (formula.traits.least_squares or plain_counts):
        raise ReportgenError(
            "a roll-out is linear or poisson. Write 'family: poisson' for counts, whose range allows for "
            "extra spread, or else remove 'family'."
        )
    _check_terms(formula)
    return inlined(formula, plan.derive, _in_their_own_right(plan))


def _in_their_own_right(plan: Plan) -> list[str]:
    """The derived columns that do not simply move with those that they are made from."""
    stated = {spelled for scenario in plan.spec.scenarios for spelled in scenario.values}
    stated |= set((plan.spec.focus or "").split(":"))
    own = [column for column, keys in plan.variables.items() if keys.step or keys.missing != "drop"]
    return own + [c for c in plan.derive if plan.is_category(name(c)) or find_column(c, stated)]


def _outcome(plan: Plan, left: Node) -> Node:
    outcome = left.args[0] if left.calls("I") else left
    if outcome.kind == "name" and (node := plan.derive.get(outcome.value)) and node.calls(*LOGS):
        if outcome.value in node.names():  # its label and unit would then be those of the amount
            raise ReportgenError(
                f"'derive' replaces '{outcome}' with its log. Write {node} in the formula instead."
            )
        outcome = node
    if not outcome.names():
        raise ReportgenError("the outcome, left of the '~', must be a column.")
    if outcome.calls("log") and outcome.args[0].applies("+"):
        summands = outcome.args[0].args
        if len(summands) == 2 and number(1) in summands:
            outcome = call("log1p", summands[summands[0] == number(1)])
    if plan.weights.kind == "trials":
        trials = name(str(plan.weights.column))
        if outcome == trials:
            raise ReportgenError(f"'{trials}' is the trials. Put the successes left of the '~'.")
        outcome = operation("/", outcome, trials)
    elif outcome.kind == "name":
        outcome = as_binary(outcome.value, plan)
    no_rows(outcome, plan.headers).values(outcome)
    return outcome


def _check_terms(formula: Formula) -> None:
    inner = (formula.outcome, *formula.offsets, *(arg for factor in formula.factors for arg in factor.args))
    if basis := next((part for node in inner for part in node.walk() if part.calls(*BASES)), None):
        raise ReportgenError(f"{basis} makes several columns, so it must be a predictor of its own.")
    if formula.absorbed and not formula.traits.absorbs:
        raise ReportgenError(
            f"a {formula.family} model with absorbed effects is biased. "
            "Use C(COLUMN) if each level has many rows, or remove 'family' for a linear model."
        )
    written = formula.written_outcome
    outcomes = {written, formula.level}
    if written.applies("=="):
        outcomes.update(written.args)
    for factor in formula.factors:
        if not factor.names():
            raise ReportgenError(f"'{factor}' names no column. Leave it out.")
        same_columns = len(factor.names()) == len(written.names())
        if same_columns and {factor, *factor.args[:1]} & outcomes:
            raise ReportgenError(f"the outcome '{formula.level}' is also a predictor. Remove {factor}.")


def _with_focus(plan: Plan) -> Plan:
    if plan.spec.change:
        return plan
    if not (spelled := plan.spec.focus):
        only_one = len(plan.formula.predictors) == 1 and not plan.spec.asks_for_predictions
        return replace(plan, roles=replace(plan.roles, asked=plan.formula.predictors)) if only_one else plan
    with located(plan.spec.origin.place("focus")):
        parts = [spelled] if find_column(spelled, plan.headers) else spelled.replace("*", ":").split(":", 1)
        focus, *partner = (_predictor(plan, part.strip().strip("`")) for part in parts)
        if partner and not any(
            {focus, *partner} <= {c for f in t for c in f.names()} for t in plan.formula.terms
        ):
            raise ReportgenError(f"the model has no product of the two. Write {focus} * {partner[0]} in it.")
    return replace(plan, roles=replace(plan.roles, asked=(focus, *partner)))


def _predictor(plan: Plan, spelled: str) -> str:
    """The column that is meant: as named, inside a term such as log(x), or by its only lag or change."""
    predictors = plan.formula.predictors
    if found := find_column(spelled, predictors):
        return found
    if "(" in spelled and not find_column(spelled, plan.headers):
        node = parse_terms(spelled)
        if found := find_column(str(node), predictors):
            return found
        spelled = node.names()[0] if len(node.names()) == 1 else spelled
    for column in predictors:
        if find_column(spelled, plan.derive[column].names() if column in plan.lags else [column]):
            return column
    raise ReportgenError(f"'{spelled}' is not in the model. {suggestion(spelled, predictors)}")


def _check_keys(plan: Plan) -> None:
    place = plan.spec.origin.place
    if both := sorted(plan.ignored & set(plan.model_columns)):
        raise ReportgenError(f"{place('ignore')}: '{both[0]}' is in the model. Take it out of one of them.")
    if both := sorted(plan.ignored & (plan.considered or set())):
        raise ReportgenError(
            f"{place('consider')}: '{both[0]}' is under ignore too. Take it out of one of them."
        )
    for column, keys in plan.variables.items():
        factors = [factor for factor in plan.factors if factor.names() == (column,)]
        if (keys.reference or keys.compare) and factors and not any(map(plan.is_category, factors)):
            raise ReportgenError(
                f"{place('variables', column)}: '{column}' is a number, so it has no levels. "
                "Add 'type: category'."
            )
    if plan.lags and not plan.roles.time:
        raise ReportgenError(
            f"{place('data')}: lag() and diff() need the column that orders the rows. Add it as data.time."
        )
