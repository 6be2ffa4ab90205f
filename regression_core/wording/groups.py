"""Comparisons of groups in words and tables: what was found, by which test, and why that one."""

import math
from dataclasses import astuple

import pandas as pd

from regression_core.groups.cells import Cells
from regression_core.groups.pairs import Pairs
from regression_core.groups.t_tests import TTest, group_means
from regression_core.groups.variance import Anova
from regression_core.phrases import counted, joined
from regression_core.wording.glossary import HELP, stat
from regression_core.wording.messages import Message, Stat
from regression_core.wording.numbers import (
    interval,
    limit_names,
    number,
    p_equals,
    p_value,
    percent,
    resolution,
)

# More would only slow the page. A download has every row.
MOST_SHOWN = 1_000


def verdict(result: TTest | Anova, pairs: Pairs | None, alpha: float) -> Message:
    if isinstance(result, TTest):
        return _t_verdict(result)
    assert pairs is not None
    y, (first, *others) = result.cells.name, (factor.name for factor in result.cells.factors)
    if not others and pairs.differing and result.p_values[0] >= alpha:
        whole = f"The test of all groups at once is not clear ({p_equals(result.p_values[0])})."
        title = f"Some groups of {first} differ in {y}."
        return Message("info", f"{_clearest(pairs, alpha)} {whole}", title)
    claims = [f"that {y} differs by {name}" for name in (first, *others)]
    claims += [f"that the gaps by {first} depend on {name}" for name in others]
    clear: list[str] = []
    unclear: list[str] = []
    for claim, p in zip(claims, result.p_values, strict=False):
        alike = clear if p < alpha else unclear
        said = claim.removeprefix(f"that {y} differs ") if alike else claim
        alike.append(f"{said} ({p_equals(p)})")
    findings = [f"Clear evidence {joined(clear)}."] * bool(clear)
    findings += [f"No clear evidence {', or '.join(unclear)}."] * bool(unclear)
    text = " ".join([*findings[1:], _clearest(pairs, alpha)])
    return Message("good" if clear else "info", text, findings[0])


def invitation(cells: Cells, alpha: float) -> Message:
    """In place of a verdict, until there is something to compare with."""
    means = group_means(cells, alpha)
    _, mean, _, lower, upper = means.iloc[0]
    return Message(
        "info",
        "To test it, choose above what to compare it with.",
        f"The mean of {cells.name} is {number(mean, within=resolution(mean, lower, upper))} "
        f"({interval(lower, upper, alpha)}).",
    )


def _t_verdict(test: TTest) -> Message:
    cells, is_clear, margin = test.cells, test.p_value < test.alpha, test.margin_of_error
    groups = cells.matching.groups if cells.matching else cells
    size = number(abs(test.difference), within=margin)
    gap = f"{size} {'lower' if test.difference < 0 else 'higher'}"
    if groups.factors:
        name, (first, second) = groups.factors[0].name, groups.names
        claim = f"{cells.name} differs by {name}"
        text = f"In these rows, {cells.name} averages {gap} for “{first}” than for “{second}”"
    elif cells.paired is not None:
        claim = f"{cells.name} and {cells.paired} differ"
        text = f"In these rows, {cells.name} averages {gap} than {cells.paired}"
    else:
        value = number(test.mean, 12)
        claim = f"the mean of {cells.name} differs from {value}"
        text = f"The mean is {number(cells.means[0], within=margin)}, which is {gap} than {value}"
    title = (
        f"{'Clear' if is_clear else 'No clear'} evidence that {claim} ({p_equals(test.p_value)})."
    )
    difference = number(test.difference, within=margin)
    text += f" (difference {difference}, {interval(test.lower, test.upper, test.alpha)})."
    return Message("good" if is_clear else "info", text, title)


def _clearest(pairs: Pairs, alpha: float) -> str:
    first, second, difference, lower, upper, _ = pairs.table.iloc[0]
    size = number(difference, within=upper - difference)
    gap = f"“{first}” averages {size} more than “{second}” ({interval(lower, upper, alpha)})"
    if pairs.count == 1:
        return f"{gap}."
    of = f" of {pairs.factor}" if pairs.factor else f" at the same {pairs.held}" * bool(pairs.held)
    if not pairs.differing:
        return f"No single pair{of} clearly differs. Nearest to it, {gap}."
    if pairs.differing == pairs.count:
        return f"Every pair{of} clearly differs. Clearest: {gap}."
    verb = "differs" if pairs.differing == 1 else "differ"
    return f"{pairs.differing:,} of {pairs.count:,} pairs{of} clearly {verb}. Clearest: {gap}."


def panel(result: TTest | Anova) -> list[Stat]:
    count = f"{len(result.cells.y):,}"
    rows = Stat("Rows used", count, "Rows with a value in every chosen column.")
    if subject := result.cells.averaged_by:
        rows = Stat("Means used", count, f"One for each {subject} in each of its groups.")
    if isinstance(result, TTest):
        difference = number(result.difference, within=result.margin_of_error)
        if result.cells.matching:
            rows = Stat("Pairs used", count, "Each has one row from each group.")
        return [stat("Difference", difference), stat("Cohen's d", number(result.effect_size)), rows]
    sizes = result.table["effect_size"]
    if len(result.cells.factors) == 1:
        return [
            stat("p-value", p_value(result.p_values[0])),
            stat("Partial η²" if result.repeated else "Share explained", percent(sizes.iloc[0])),
            rows,
        ]
    return [
        *(
            Stat(f"{name}: partial η²", percent(size), HELP["Partial η²"])
            for name, size in sizes.iloc[:2].items()
        ),
        rows,
    ]


def reasons(result: TTest | Anova) -> list[str]:
    """Which test this is and why, then what a reader must know."""
    if isinstance(result, Anova):
        return [_anova_reason(result), *result.notices]
    cells = result.cells
    if cells.matching:
        return [f"Paired t-test, {_why_paired(cells, cells.matching.identifier)}", *cells.notices]
    pooling = (
        "a group of one row has no spread of its own" if cells.counts.min() < 2 else "you asked"
    )
    reason = {
        "one_sample": "One-sample t-test, as one mean is compared with a value.",
        "paired": "Paired t-test, as each row has both measurements.",
        "welch": "Welch's t-test, as there are two groups. It does not assume equal spreads.",
        "pooled": f"Pooled t-test, which assumes that the two groups spread equally, as {pooling}.",
    }
    return [reason[result.kind], *cells.notices]


def _why_paired(cells: Cells, identifier: str, groups: str = "group") -> str:
    rows, control = ("rows", "Average") if cells.averaged_by else ("a row", "Pair")
    return (
        f"as the same {identifier} has {rows} in each {groups}. If those rows have nothing to do "
        f"with each other, clear “{control} rows by”."
    )


def _anova_reason(result: Anova) -> str:
    cells, chance = result.cells, result.brown_forsythe_p_value
    is_two_way, differ = (
        len(cells.factors) > 1,
        f"spreads differ (Brown-Forsythe, {p_equals(chance)})",
    )
    if own := result.repeated:
        why = _why_paired(cells, own.identifier, f"group of {cells.factors[own.within].name}")
        return f"{'Mixed' if is_two_way else 'Repeated-measures'} analysis of variance, {why}"
    groups = "two grouping columns" if is_two_way else f"{len(cells.counts)} groups"
    kind = "Two-way" if is_two_way else "Welch's" if result.welch else "One-way"
    reason = f"{kind} analysis of variance, as there are {groups}."
    if result.uses_separate_variances:
        return f"{reason} The {differ}, and it allows for that."
    if result.variances_differ:
        return f"{reason} The {differ}, and with so many groups the p-values are approximate."
    if math.isnan(chance):
        return f"{reason} The groups are too small to tell if their spreads differ."
    return f"{reason} There is no clear evidence that the {differ}."


def result_table(result: TTest | Anova) -> pd.DataFrame:
    if isinstance(result, TTest):
        labels = {"difference": "Difference", **limit_names(result.alpha)}
        labels |= {"statistic": "t", "df": "df", "p_value": "p-value"}
        cells = result.cells
        compared = " − ".join(
            cells.names
            if cells.factors or cells.is_paired
            else [cells.name, number(result.mean, 12)]
        )
        row = {label: getattr(result, name) for name, label in labels.items()}
        return pd.DataFrame(row, pd.Index([compared], name="Compared"))
    is_two_way = len(result.cells.factors) > 1
    is_partial = is_two_way or result.repeated
    names = ["df", "Sum of squares", "Mean square", "F", "p-value"]
    table = result.table.set_axis([*names, "Partial η²" if is_partial else "η²"], axis=1)
    return table.rename_axis("Term (Type II sums)" if is_two_way else "Term")


def corrected(result: TTest | Anova) -> tuple[str, pd.DataFrame, str] | None:
    """The tests to go by, where those are not the classical table's, and a word on each table."""
    if not (isinstance(result, Anova) and (result.repeated or result.uses_separate_variances)):
        return None
    terms = result.table.index[: len(result.tests)].rename("Term")
    table = pd.DataFrame(map(astuple, result.tests), terms, ["F", "df", "Residual df", "p-value"])
    how, assumed = "Welch's test" if result.welch else "Box's approximation", "equal spreads"
    if result.repeated:
        how = f"the Greenhouse-Geisser correction (ε = {number(result.repeated.epsilon)})"
        assumed = "that all pairs' differences spread equally"
    return f"Go by {how}:", table, f"The classical table assumes {assumed}:"


def means_table(cells: Cells, alpha: float) -> pd.DataFrame:
    labels = {
        "n": "Subjects" if cells.averaged_by else "Rows",
        "mean": "Mean",
        "sd": "SD",
        **limit_names(alpha),
    }
    parts = [cells.matching.groups, cells] if cells.matching else [cells]
    means = pd.concat(group_means(part, alpha) for part in parts)
    return means.rename(columns=labels).rename_axis("Group")


def shown(table: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """A table's first rows, with enough digits to tell its estimates and their limits apart."""
    table, limits = table.head(MOST_SHOWN), list(limit_names(alpha).values())
    if limits[0] not in table:
        return table
    names = ["Mean" if "Mean" in table else "Difference", *limits]
    within = resolution(*(table[name] for name in names))
    return table.assign(**table[names].map(number, within=within))


def pairs_table(pairs: Pairs, alpha: float) -> pd.DataFrame:
    labels = {"second": "Lower group", "difference": "Difference", "p_value": "p-value"}
    table = pairs.table.set_index("first").rename(columns=labels | limit_names(alpha))
    evidence = ["clear" if lower > 0 else "not clear" for lower in pairs.table["lower"]]
    return table.rename_axis("Higher group").assign(Evidence=evidence)


def pairs_note(pairs: Pairs) -> str:
    method = {
        "Tukey": "Tukey's method",
        "Games-Howell": "Games-Howell, as the spreads differ",
        "paired": "Paired t-tests with Tukey's adjustment",
    }[pairs.method]
    count = counted(len(pairs.table), "pair")
    note = f"{method}: the intervals and p-values allow for comparing {count}."
    if pairs.factor is not None:
        note += " The differences are adjusted for the other grouping column."
    if pairs.held:
        note += f" Those at the same {pairs.held} come first."
    if len(pairs.table) > MOST_SHOWN:
        note += f" The first {MOST_SHOWN:,} are shown, and the CSV has them all."
    return note
