import pandas as pd
from shown import rounded

import regression_core as rc
from regression_core.columns.summary import summarise
from regression_core.wording.overview import number_lengths, preview_table, summary_table


def test_each_figure_of_the_summary_stands_under_its_name():
    values = pd.Series([1, 2, 2, 3, 4, 5, 6, 40, None, None])
    frame = pd.DataFrame({"v": values, "day": pd.Timestamp("2024") + pd.to_timedelta(values, "D")})
    table = summary_table(summarise(frame))
    names = ["Mean", "Median", "SD", "Variance", "Minimum", "Maximum"]
    wanted = values.agg(["mean", "median", "std", "var", "min", "max"])
    assert list(map(float, table.loc["v", names])) == rounded(list(wanted))
    assert list(table.loc["v", ["Missing", "Distinct", "Mode", "Outliers"]]) == list("2721")
    assert list(table.loc["day", ["Minimum", "SD"]]) == ["2024-01-02", f"{values.std():.4g} days"]


def test_the_preview_gives_rows_their_lines_in_the_file():
    table = rc.read_table(b"Sales\n\nday,sold\n2024-01-31,5\n2024-02-01,7\n2024-02-02,6\n")
    assert preview_table(table).loc[5].tolist() == ["2024-02-01", 7]


def test_a_preview_column_has_room_for_its_longest_number_or_its_name():
    shown = pd.DataFrame(
        {"x": [1, -123456.125, None], "height": [1, 2, 3], "y": [1e300, 0, 0], "site": list("abc")}
    )
    assert number_lengths(shown) == {"x": 11, "height": 6, "y": 25}
