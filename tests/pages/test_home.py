import re
import subprocess
import sys

import pytest

from core.lessons.loader import find_lesson_files
from core.paths import APP_DIRECTORY
from core.setup.page_settings import LESSON


def test_the_example_isolates_one_species_at_the_textbooks_gain(visit):
    # log2(3) bits before the split, and 1 bit in the branch with 100 of the 150 flowers.
    text = visit().set("view.home.threshold", 2.5).text
    assert "≤ 2.5 cm 50 0 0 entropy 0.000 > 2.5 cm 0 50 50 entropy 1.000" in text
    assert "= 0.918 bits" in text


@pytest.mark.parametrize("threshold", [0.8, 4.2, 4.7, 7.0])
def test_the_printed_gain_can_be_redone(visit, threshold):
    calculation = visit().set("view.home.threshold", threshold).text.partition("Information gain =")[2]
    before, left, total, left_entropy, right, _, right_entropy, gain = map(
        float, re.findall(r"\d+(?:\.\d+)?", calculation)[:8]
    )
    assert before - (left * left_entropy + right * right_entropy) / total == pytest.approx(gain, abs=0.0015)


def test_the_button_opens_the_first_lesson(visit):
    dashboard = visit().click("Start the first lesson")
    assert dashboard.setup.get_setting(LESSON) == next(iter(find_lesson_files()))
    assert "Will he buy it?" in dashboard.headline


def test_an_upload_opens_on_the_data_page_and_a_rejected_one_names_its_line(visit):
    dashboard = visit()
    dashboard.app.main.file_uploader[0].upload("long.csv", b"x,y,c\n1,2,a\n3,4,5,b\n6,7,a\n")
    assert "line 3" in dashboard.run().app.main.error[0].value.lower()
    dashboard.app.main.file_uploader[0].upload("mine.csv", b"x,c\n1,a\n5,b\n")
    assert "mine.csv" in dashboard.run().headline


@pytest.mark.slow
def test_home_calls_no_kernel():
    script = """
import gc, numba
from streamlit.testing.v1 import AppTest
app = AppTest.from_string("import app; app.main()", default_timeout=120).run()
assert not app.exception and any("gm-split-gain" in html.value[:5000] for html in app.main.html)
kernels = [item for item in gc.get_objects() if issubclass(type(item), numba.core.registry.CPUDispatcher)]
assert kernels
print([kernel.__name__ for kernel in kernels if kernel.signatures])
"""
    result = subprocess.run([sys.executable, "-c", script], cwd=APP_DIRECTORY, capture_output=True, text=True)
    assert result.stdout.strip() == "[]", result.stderr[-2000:]
