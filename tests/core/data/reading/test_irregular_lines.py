import pytest

from core.data.reading import MalformedLineError

PEOPLE = {"height": [172, 165, 180], "sex": ["m", "f", "m"]}


@pytest.mark.parametrize(
    "text",
    [
        '"height" "sex"\n"1" 172 "m"\n"2" 165 "f"\n"3" 180 "m"\n',
        '"height"\t"sex"\r\n"7"\t172\t"m"\r\n"2"\t165\t"f"\r\n"2.1"\t180\t"m"\r\n',
        '"height","sex"\n"1",172,"m"\n"2",165,"f"\n"3",180,"m"\n',
        "height;sex\n1;172;m\n2;165;f\n3;180;m\n",
        "  height sex\n1    172   m\n2    165   f\n3    180   m\n",
    ],
)
def test_row_numbers_under_a_short_header_are_dropped(read, cells, get_kinds, check_round_trip, text):
    reading = read(text, "table.txt")
    assert (cells(reading), get_kinds(reading)) == (PEOPLE, {"row_numbers"})
    check_round_trip(text, reading)


@pytest.mark.parametrize(
    "text",
    [
        '"height" "sex"\n"Ali, Jr" 172 "m"\n"Ece Su" 165 "f"\n"Can" 180 "m"\n',
        "height\tsex\nAli, Jr\t172\tm\nEce Su\t165\tf\nCan\t180\tm\n",
    ],
)
def test_row_names_are_kept_but_unused(read, cells, text):
    reading = read(text)
    assert cells(reading) == {"row name": ["Ali, Jr", "Ece Su", "Can"], **PEOPLE}
    assert reading.declared_unused == ("row name",)


def test_r_tables_of_text_or_of_one_column(read, cells):
    assert cells(read('"a" "b"\n"1" "x y" "u"\n"2" "z" NA\n')) == {"a": ["x y", "z"], "b": ["u", None]}
    assert cells(read('"a" "b"\n"1" 1 "say \\"hi\\""\n"2" 3 "x"\n'))["b"] == ['say "hi"', "x"]
    assert cells(read('"x"\n"1" 5\n"2" 7\n', "x.txt")) == {"x": [5, 7]}


def test_a_title_or_an_unquoted_comma_is_no_short_header(read):
    assert list(read("Spring\tsurvey\nname\tage\tsex\nAli\t20\tm\nEce\t31\tf\n").table) == [
        "name",
        "age",
        "sex",
    ]
    with pytest.raises(MalformedLineError, match="Line 2 has 3 cells"):
        read("name,age\nVeli, Ali,20\nSu, Ece,31\n")


@pytest.mark.parametrize(
    "text",
    [
        '1.5   6  72\t"red van"\n2.5   4  75\t"bus"\n3.5   ?  81\t"old grey taxi"\n',
        "1.5   6  72\tred van\n2.5   4  75\tbus\n3.5   ?  81\told grey taxi\n",
        '1.5\t6 72 "red van"\n2.5 4\t75\t"bus"\n3.5 ? 81\t"old grey taxi"\n',
        '1.5\t6\t72\t"red van"\n2.5\t\t4\t75\t"bus"\n3.5\t?\t81\t"old grey taxi"\n',
    ],
)
def test_runs_of_spaces_and_tabs_separate_cells(read, cells, text):
    expected = [[1.5, 2.5, 3.5], [6, 4, None], [72, 75, 81], ["red van", "bus", "old grey taxi"]]
    assert list(cells(read(text, "cars.data")).values()) == expected


def test_spaces_within_tab_separated_cells_do_not_separate(read, cells):
    assert cells(read("net pay\tc\n12 500\ta\n13 000\tb\n"))["net pay"] == [12500, 13000]
    assert cells(read("full name\tn\nAli Veli\t1\nEce Su\t2\n"))["full name"] == ["Ali Veli", "Ece Su"]
    assert cells(read("a\tb\tc\n1\t\t3\n4\t5\t6\n"))["b"] == [None, 5]


@pytest.mark.parametrize("separator", "\t;|")
@pytest.mark.parametrize(
    "messages",
    [
        ["hello", '"never give up', "bye", "again"],
        ["hello", "bye", "again", '"never give up'],
        ['"one', "two", '"three', 'he said "four"'],
        ["hello", '"never give up', "bye", 'a screen of 15"'],
    ],
)
def test_a_lone_quote_is_text(read, cells, get_kinds, separator, messages):
    reading = read(
        "".join(f"{kind}{separator}{text}\n" for kind, text in zip("kabab", ["text", *messages], strict=True))
    )
    assert cells(reading) == {"k": list("abab"), "text": messages}
    assert "lone_quotes" in get_kinds(reading)


def test_a_quotation_at_the_start_of_a_tab_separated_text_keeps_its_quotes(read, cells):
    assert cells(read('k\ttext\n1\t"Hello" he said\n2\t"bye" \n'))["text"] == ['"Hello" he said', "bye"]


def test_quoted_cells_still_count_beside_a_lone_quote(read, cells):
    reading = read('k\ttext\n1\t"two\nlines"\n2\t"open\n3\t"a\tb"\n')
    assert cells(reading)["text"] == ["two\nlines", '"open', "a\tb"]


def test_quotes_that_span_rows_of_a_csv_file_are_warned_about(read, get_warnings):
    assert get_warnings(read('n,text\n1,a\n2,"b\n3,c\n4,d"\n5,e\n')) == [("swallowed_rows", 3)]


@pytest.mark.parametrize("bad_line", ["7,", "7", "7,x,8,9", '7,"cut off', '7,x,"cut off'])
@pytest.mark.parametrize("index", [0, 2, 4])
def test_a_malformed_line_is_rejected_or_skipped(read, cells, bad_line, index):
    lines = ["1,a,5", "2,b,6", "3,a,7", "4,b,8"]
    text = "\n".join(["n,c,m", *lines[:index], bad_line, *lines[index:], ""])
    with pytest.raises(MalformedLineError, match=f"Line {index + 2} "):
        read(text)
    reading = read(text, skip_bad_lines=True)
    assert cells(reading) == {"n": [1, 2, 3, 4], "c": list("abab"), "m": [5, 6, 7, 8]}
    assert [(note.kind, note.line, note.count) for note in reading.notes if note.doubtful] == [
        ("bad_lines", index + 2, 1)
    ]


def test_most_lines_are_never_skipped(read):
    with pytest.raises(MalformedLineError, match="too many to skip"):
        read("x,y\n1,5,2,5\n3,5,4,5\n6,7\n", skip_bad_lines=True)


def test_sample_files(sample, cells):
    assert cells(sample("r-write-table.txt")) == PEOPLE
    assert sample("spaces-and-tab.data").table.shape == (6, 5)
    assert cells(sample("open-quote.tsv"))["column 2"][2:4] == [
        '"never give up, said my aunt',
        "bring the charger",
    ]
    with pytest.raises(MalformedLineError, match="Line 6 has 2 cells"):
        sample("cut-line.csv")
    assert len(sample("cut-line.csv", skip_bad_lines=True).table) == 8
