import numpy as np

from core.figures.alt_text import describe_chart
from core.figures.style import create_axis, create_figure, escape_plotly


def test_alt_text_of_bars_uses_the_axis_labels():
    bars = {"type": "bar", "name": escape_plotly("<18"), "x": [0, 1, 2], "y": [0.25, np.nan, 0.5]}
    across = create_axis("sky", tickvals=[0, 1, 2], ticktext=["sun", "fog", "rain"])
    chart = create_figure([bars], xaxis=across, yaxis=create_axis("Right", tickformat=".0%"))
    assert describe_chart(chart, "Scores") == "Scores. Across: sky. Up: Right. <18: 25% at sun; 50% at rain."


def test_alt_text_of_a_long_line_includes_its_peak_and_omits_guides():
    line = {"mode": "lines", "y": [0, 1, 2, 9, 4, 5, 6, 7, 8, 0, 3]}
    chart = create_figure([{"y": [0, 1], "hoverinfo": "skip"}, line])
    assert (
        describe_chart(chart, "Fitness")
        == "Fitness. 0 at 0; 2 at 2; 9 at 3; 4 at 4; 6 at 6; 8 at 8; 3 at 10."
    )
