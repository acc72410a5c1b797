from math import log

import pytest

from core import formatting


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        (formatting.format_count(1, "row"), "1 row"),
        (formatting.format_count(14 / 3, "row"), "4.67 rows"),
        (formatting.format_count(1200, "leaf", "leaves"), "1,200 leaves"),
        (formatting.format_number(123456.7), "123,457"),
        (formatting.format_probability(25 / 34), "0.7353"),
        (formatting.format_probability(0.999999), "over 0.9999"),
        (formatting.format_percent(float("nan")), "undefined"),
        (formatting.format_from_log(log(0.192)), "0.192"),
        (formatting.format_from_log(log(2.5) - 900 * log(10)), "2.5 × 10⁻⁹⁰⁰"),
        (formatting.format_list(list("abc")), "a, b and c"),
        (formatting.format_list(list("abcdef")), "a, b, c and 3 more"),
        (formatting.format_decimal(0.0000025), "0.000003"),
        (formatting.format_decimal(1e-9), "1e-09"),
        (formatting.format_duration(0.0123), "12 ms"),
        (formatting.format_duration(600), "10 min"),
        (formatting.truncate("a\n b  cdef", 6), "a b c…"),
        (formatting.format_set(["a,b", "c", "d", "e"], 3), '{"a,b", c, … 2 more}'),
        (formatting.format_quoted([" a", "b", "c"], 2), "' a', 'b' and more"),
        (formatting.format_table([["a", 0.5], ["bcd", 12.34567]]), "a        0.5\nbcd  12.3457\n"),
    ],
)
def test_formatted_text(actual, expected):
    assert actual == expected
