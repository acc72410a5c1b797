import io
import zipfile
from pathlib import Path

import pytest

from core.setup import page_settings

SAMPLES = Path(__file__).parents[1] / "core" / "data" / "reading" / "samples"


@pytest.fixture
def open_sample(visit):
    def open_file_section(name, content=None):
        dashboard = visit("data").upload(name, content or (SAMPLES / name).read_bytes())
        return dashboard.change(lambda setup: setup.with_setting(page_settings.SECTION.at("data"), "file"))

    return open_file_section


def get_table(dashboard):
    return dashboard.session.tables[dashboard.setup.dataset].table


def test_a_read_error_has_a_button_to_skip_malformed_lines(open_sample):
    dashboard = open_sample("cut-line.csv")
    assert "Line 6 has 2 cells" in dashboard.app.sidebar.error[0].value
    assert len(get_table(dashboard.click("Skip such lines"))) == 8
    assert "Skipped 1 malformed line, from line 6" in dashboard.text


def test_an_arff_error_has_no_fix_for_delimited_text(open_sample):
    dashboard = open_sample("undeclared.arff")
    assert "Line 5" in dashboard.app.sidebar.error[0].value
    assert not {"Skip such lines", "Open it as transactions, one a line"} & {
        button.label for button in dashboard.app.button
    }


def test_missing_codes_can_be_applied_and_removed(open_sample):
    dashboard = open_sample("sentinel.csv").click("Read as missing")
    assert get_table(dashboard).isna().sum().tolist() == [8, 8, 8]
    dashboard.set("reading missing_codes", ["wind = -200"])
    assert get_table(dashboard).isna().sum().tolist() == [0, 8, 0]


def test_the_header_and_the_century_can_be_changed(open_sample):
    dashboard = open_sample("two-digit-year.csv").set("reading century_start", 2000)
    assert get_table(dashboard)["born"][0].year == 2055
    assert len(get_table(dashboard.set("reading header_row_count", 2))) == 3


def test_another_member_of_an_archive_can_be_chosen(open_sample):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("small.json", '[{"x": 1, "c": "a"}, {"x": 2, "c": "b"}]')
        archive.write(SAMPLES / "stats-package.sav", "large.sav")
    dashboard = open_sample("data.zip", file.getvalue())
    assert list(get_table(dashboard)) == ["AGE", "PASSED"]
    assert list(get_table(dashboard.set("member", "small.json"))) == ["x", "c"]
