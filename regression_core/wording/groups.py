"""Comparisons of groups in words and tables: what was found, by which test, and why that one."""

import math

import pandas as pd

from regression_core.groups.cells import Cells
from regression_core.groups.pairs import Pairs
from regression_core.groups.t_tests import TTest, group_means
from regression_core.groups.variance import Anova
from regression_core.phrases import counted
from regression_core.wording.glossary import HELP as COMMON_HELP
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

HELP = COMMON_HELP | {
    "Difference": "The gap between the two things compared, in the number's own units.",
    "Cohen's d": "The difference in standard deviations: 0.2 is small, 0.5 medium and 0.8 large.",
    "η²": "Eta squared: the share of the variation that lies between the groups.",
    "Partial η²": "A term's share of the variation that the other terms leave.",
    "t": "The difference over its standard error. The further from 0, the stronger the evidence.",
    "df": "Degrees of freedom: how many independent pieces of information a figure rests on.",
    "Sum of squares": "The variation that a term accounts for; the residual is what is left.",
    "Mean square": "The sum of squares over its df.",
    "F": "A term's mean square over the residual's. Chance alone gives about 1.",
    "SD": "Standard deviation: how far a group's rows typically lie from its mean.",
    "Pair rows by": (
        "A column that names the same subject in every group, such as a patient's number. Each "
        "is then compared with itself, in a paired t-test or as repeated measures."
    ),
    "Average rows by": (
        "A column that names a subject with several rows in a group, such as an animal that was "
        "weighed each week. Each then counts once, as its rows are not separate evidence."
    ),
    "Second measurement": "It is subtracted from the number in each row, for a paired t-test.",
    "Assume equal spreads": (
        "Pools the two groups' spreads, as Student's t-test does. Welch's test, the default, is "
        "safe whether they are equal or not."
    ),
}


def verdict(result: TTest | Anova, pairs: Pairs | None, alpha: float) -> Message:
    if isinstance(result, TTest):
        return _t_verdict(result)
    assert pairs is not None
    y, (first, *others) = result.cells.name, (factor.name for factor in result.cells.factors)
    claims = [f"{y} differs by {name}" for name in (first, *others)]
    claims += [f"the gaps by {first} depend on {name}" for name in others]
    clear: list[str] = []
    unclear: list[str] = []
    for claim, p in zip(claims, result.p_values, strict=False):
        (clear if p < alpha else unclear).append(f"that {claim} ({p_equals(p)})")
    findings = [f"Clear evidence {' and '.join(clear)}."] * bool(clear)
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
    of = "" if pairs.factor is None else f" of {pairs.factor}"
    if not pairs.differing:
        return f"No single pair{of} clearly differs. Nearest to it, {gap}."
    if pairs.differing == pairs.count:
        return f"Every pair{of} clearly differs. Clearest: {gap}."
    verb = "differs" if pairs.differing == 1 else "differ"
    return f"{pairs.differing:,} of {pairs.count:,} pairs{of} clearly {verb}. Clearest: {gap}."


def panel(result: TTest | Anova) -> list[Stat]:
    def stat(label: str, value: str) -> Stat:
        return Stat(label, value, HELP[label])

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
            stat("Partial η²" if result.repeated else "η²", percent(sizes.iloc[0])),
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
        return [*_anova_reasons(result), *result.notices]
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


def _why_paired(cells: Cells, identifier: str) -> str:
    groups = "group" if cells.matching else f"of the {len(cells.counts)} groups"
    rows, control = ("rows", "Average") if cells.averaged_by else ("a row", "Pair")
    return (
        f"as the same {identifier} has {rows} in each {groups}. If those rows have nothing to do "
        f"with each other, clear “{control} rows by”."
    )


def _anova_reasons(result: Anova) -> list[str]:
    groups, chance = len(result.cells.counts), p_equals(result.brown_forsythe_p_value)
    differ = f"spreads differ (Brown-Forsythe, {chance})"
    if result.repeated:
        why = _why_paired(result.cells, result.repeated.identifier)
        return [f"Repeated-measures analysis of variance, {why}"]
    if result.welch:
        return [f"Welch's analysis of variance, as there are {groups} groups and their {differ}."]
    if len(result.cells.factors) > 1:
        reason = (
            "Two-way analysis of variance with Type II sums, as there are two grouping columns."
        )
        caution = f"The combinations' {differ}, so tests that assume equal ones are approximate."
        return [reason, caution] if result.variances_differ else [reason]
    reason = f"One-way analysis of variance, as there are {groups} groups."
    if result.variances_differ:
        return [
            reason,
            f"Their {differ}, but Welch's form needs a spread in every group, so the "
            "p-values are approximate.",
        ]
    if math.isnan(result.brown_forsythe_p_value):
        return [f"{reason} They are too small to tell if their spreads differ."]
    return [f"{reason} There is no clear evidence that their {differ}."]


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


def result_notes(result: TTest | Anova) -> list[str]:
    """The test to go by, where that is not the table's."""
    if not (isinstance(result, Anova) and (own := result.repeated or result.welch)):
        return []
    df = f"{number(own.df)} and {number(own.residual_df)} df"
    test = f"F = {number(own.f)} on {df}, {p_equals(own.p_value)}"
    if not result.repeated:
        return [
            f"Go by Welch's {test}. The table is the classical one, which assumes equal spreads."
        ]
    return [
        f"Go by {test}, with the Greenhouse-Geisser correction (ε = "
        f"{number(result.repeated.epsilon)}). The table assumes that all pairs' differences "
        "spread equally."
    ]


def key_to(table: pd.DataFrame) -> list[str]:
    """A line of help for each statistic in a table."""
    return [f"{name}: {HELP[name]}" for name in table.columns if name in HELP]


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
    note = (
        f"{method}: the intervals and p-values allow for comparing {counted(pairs.count, 'pair')}."
    )
    if pairs.factor is not None:
        note += " The differences are adjusted for the other grouping column."
    if pairs.count > MOST_SHOWN:
        note += f" The {MOST_SHOWN:,} clearest are shown, and the CSV has them all."
    return note
