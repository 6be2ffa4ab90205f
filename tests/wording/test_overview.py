import pandas as pd

from regression_core.wording.overview import number_lengths


def test_a_preview_column_has_room_for_its_longest_number_or_its_name():
    shown = pd.DataFrame(
        {"x": [1, -123456.125, None], "height": [1, 2, 3], "y": [1e300, 0, 0], "site": list("abc")}
    )
    assert number_lengths(shown) == {"x": 11, "height": 6, "y": 25}
