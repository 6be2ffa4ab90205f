"""Stacking says when it puts unlike units in one column."""

import regression_core as rc


def test_columns_in_different_units_are_stacked_with_a_notice():
    table = rc.read_table(b"id,a,b,c\nA,2 h,90 min,4 h\nB,3 h,45 min,1 h\n")
    assert "“value” mixes “h” and “min”" in rc.stack(table, ["a", "b"]).notices[-1]
    assert "mixes" not in " ".join(rc.stack(table, ["a", "c"]).notices)
