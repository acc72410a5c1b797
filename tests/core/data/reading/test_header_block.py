import random

import pytest

from core import InputError

BODY = "1.5,20,yes\n2.5,31,no\n3.5,45,yes\n4.5,52,no\n"
VALUES = [[1.5, 2.5, 3.5, 4.5], [20, 31, 45, 52], ["yes", "no", "yes", "no"]]
ABC = ["a", "b", "c"]
IMPORT_IDS = ",".join(f'"{{""ImportId"":""QID{number}""}}"' for number in range(3))
HEADERS = {
    "Orange, letters": ("a,b,c\nc,c,d\n,,class\n", ABC),
    "Orange, words": ("a,b,c\ncontinuous,continuous,discrete\n,,class\n", ABC),
    "Orange, value list": ("a,b,c\nc,c,yes no\n,,class\n", ABC),
    "Orange, list of numbers": ("a,b,c\nc,c,0 1\n,,class\n", ABC),
    "Orange, no roles": ("a,b,c\nc,c,d\n,,\n", ABC),
    "Orange, no types": ("a,b,c\n,,\n,,class\n", ABC),
    "Orange, short role row": ("a,b,c\nc,c,d\nclass\n", ABC),
    "Orange, two rows": ("a,b,c\nc,c,d class\n", ABC),
    "Orange, prefixes": ("C#a,C#b,cD#c\n", ABC),
    "questions": ("a,b,c\nHow tall are you?,What is your age?,Did you pass?\n", ABC),
    "questions and import ids": (f"a,b,c\nHeight,2,Passed\n{IMPORT_IDS}\n", ABC),
    "descriptions and units": ("a,b,c\nBody height,Age at entry,Exam result\nm,years,\n", ABC),
    "type names": ("a,b,c\nfloat64,int64,string\n", ABC),
    "SurveyMonkey": (
        "Height,Age,Pass?\nOpen-Ended Response,Open-Ended Response,Response\n",
        ["Height", "Age", "Pass?"],
    ),
    "SurveyMonkey options": (
        "Your size,,Pass?\nheight,weight,Open-Ended Response\n",
        ["Your size height", "Your size weight", "Pass?"],
    ),
    "groups": ("Pre,Post,\nmark,mark,c\n", ["Pre mark", "Post mark", "c"]),
    "groups below a title": ("Survey\nPre,Post,\nmark,mark,c\n", ["Pre mark", "Post mark", "c"]),
    "indented groups": (",Body,Exam\na,b,c\n", ["a", "Body b", "Exam c"]),
    "one group": (",Post,\nmark,mark,c\n", ["mark", "Post mark", "c"]),
    "repeated labels": ("Sepal,Sepal,c\nlength,width,\n", ["Sepal length", "Sepal width", "c"]),
    "full upper row": ("Pre,Post,Result\nmark,mark,final\n", ["Pre mark", "Post mark", "Result final"]),
    "years above": ("2023,2024,\nmark,mark,c\n", ["2023 mark", "2024 mark", "c"]),
    "years below": ("Sales,,c\n2023,2024,\n", ["Sales 2023", "Sales 2024", "c"]),
    "units tell names apart": ("size,size,c\nm,kg,\n", ["size m", "size kg", "c"]),
    "three rows": ("Spring,,\nPre,Post,\nmark,mark,c\n", ["Pre mark", "Post mark", "c"]),
    "centred title": (",Survey,\na,b,c\n", ABC),
    "another separator": ("a;b;c\n", ABC),
    "another separator, padded": ("a\tb\tc,,\n", ABC),
}


@pytest.mark.parametrize(("header", "names"), HEADERS.values(), ids=HEADERS)
def test_no_row_of_a_header_block_is_data(read, cells, get_warnings, check_round_trip, header, names):
    reading = read(header + BODY)
    assert cells(reading) == dict(zip(names, VALUES, strict=True))
    assert reading.notes and not get_warnings(reading)
    check_round_trip(header + BODY, reading)


@pytest.mark.parametrize("key", ["Orange, letters", "questions and import ids", "groups", "repeated labels"])
def test_a_whole_block_may_be_repeated(read, cells, key):
    header, names = HEADERS[key]
    assert cells(read((header + BODY) * 2)) == {
        name: values * 2 for name, values in zip(names, VALUES, strict=True)
    }


def test_sample_headers(sample):
    orange, survey = sample("orange-header.tab"), sample("survey-header.csv").table
    assert (orange.table.shape, orange.declared_target) == ((8, 3), "shrub")
    assert (len(survey), [dtype.kind for dtype in survey.dtypes]) == (8, ["M", "i", "i", "O"])
    assert list(sample("two-row-header.xlsx").table) == ["day", "In lira index", "In dollars index", "gold"]
    repeated = sample("repeated-header.csv").table
    assert list(repeated["state"].cat.categories) == ["well", "ill"]
    packed = sample("row-as-header.data").table
    assert (list(packed), len(packed)) == (["age", "dip", "ill"], 10)
    assert list(sample("absent-first-row.csv").table["pupil"]) == ["P1", "P2", "P3", "P4", "P5"]


@pytest.mark.parametrize(
    "header", ["who,kind,legs,x\ns,d,d,c\nmeta,class,,ignore\n", "mS#who,cD#kind,D#legs,i#x\n"]
)
def test_orange_types_and_roles(read, cells, header):
    text = header + "ant,1,6,0.5\ncat,2,4,0.7\n"
    reading = read(text)
    assert cells(reading) == {"who": ["ant", "cat"], "kind": ["1", "2"], "legs": ["6", "4"], "x": [0.5, 0.7]}
    assert (reading.declared_target, reading.declared_unused) == ("kind", ("who", "x"))
    assert cells(read(text, types={"legs": "number"}, tidy=False))["legs"] == [6, 4]


@pytest.mark.parametrize(
    "header",
    [
        "a,b\nd,d\n,class\n",
        "a,b\nd,d\n",
        "a,b\nred blue,yes no\n,class\n",
        "a,b\nWhich colour do you like?,Would you come back?\n",
        "a,b\nstring,string\n",
    ],
)
def test_a_block_above_columns_of_text(read, cells, header):
    reading = read(header + "red,yes\nblue,no\nred,no\nblue,yes\n")
    assert cells(reading) == {"a": ["red", "blue", "red", "blue"], "b": ["yes", "no", "no", "yes"]}


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("id,Q1,Q2\nRespondent,Age,Income\n", "R1,21,500\nR2,34,700\n"),
        ("Q1,Q2,Q3\nI like the course,The pace is right,Gender\n", "Agree,Strongly disagree,M\nNo,Agree,F\n"),
        ("id,Which fruit?,,Gender\n,Apple,Pear,Response\n", "11,Apple,,M\n12,Apple,Pear,F\n"),
    ],
)
def test_two_header_rows_of_survey_tools(read, get_warnings, header, rows):
    reading = read(header + rows * 3)
    assert (len(reading.table), get_warnings(reading)) == (6, [])


def test_a_pandas_multi_index(read, cells):
    reading = read(",x,x,y\n,min,max,min\ncity,,,\nVan,1,2,3\nMuş,4,5,6\n")
    assert cells(reading) == {"city": ["Van", "Muş"], "x min": [1, 4], "x max": [2, 5], "y min": [3, 6]}


@pytest.mark.parametrize(
    "text",
    [
        "pupil,mid,final\nAli,absent,absent\nEce,5,6\nCan,7,8\nEda,9,4\n",
        "pupil,mid,final\nAli Veli,did not sit,did not sit\nEce Su,5,6\nCan Er,7,8\nEda Ak,9,4\n",
        "pupil,mid,final\nAli,krank,fehlt\nEce,5,6\nCan,7,8\nEda,9,4\n",
        "pupil,mid,final,result\nAli,sick,excused,incomplete\nEce,5,6,pass\nCan,7,8,pass\nEda,9,4,pass\n",
        "pupil,mid,final\nS01,x,y\nS02,5,6\nS03,7,8\nS04,9,4\n",
        "mid,final\nAB,AB\n5,6\n7,8\n9,4\n",
        "pupil,mid,final,result\nAnn,AB,AB,fail\nBo,5,6,pass\nCy,7,8,pass\nDi,9,4,pass\n",
        "mid,final\nabsent,absent\n5,6\n7,8\n9,4\n",
        "cap,odour,ring\nc,s,t\nx,s,p\nc,n,t\nx,n,p\n",
        "cap,odour,ring\nd,d,d\nc,m,i\nd,n,t\nx,n,p\n",
        ",colour,size\nant,black,small\ncat,grey,big\ndog,grey,big\nemu,grey,big\n",
    ],
)
def test_an_unusual_first_row_is_data(read, text):
    assert len(read(text).table) == 4


def test_a_skipped_row_without_clear_evidence_is_warned_about_and_can_be_kept(read, get_warnings):
    text = "a,b,c\nfoo,bar,baz\n" + BODY
    reading = read(text)
    assert (len(reading.table), get_warnings(reading)) == (4, [("header_or_row", 2)])
    assert reading.notes[0].sentence.endswith("header rows to 1.")
    assert len(read(text, header_row_count=1).table) == 5


def test_the_row_count_can_be_specified(read):
    assert list(read("Who,,Result\na,b,c\n" + BODY, header_row_count=2).table) == [
        "Who a",
        "Who b",
        "Result c",
    ]
    assert len(read("a,b,c\n1,2,3\n" + BODY, header_row_count=2).table) == 4
    assert list(read("Pre,Post,\nmark,mark,c\n" + BODY, header_row=2).table) == ["mark", "mark (2)", "c"]
    assert list(read("title\n" * 70 + "a,b,c\n" + BODY, header_row=71, separator=",").table) == ABC
    with pytest.raises(InputError, match="Lower header_row_count"):
        read("a,b,c\n" + BODY, header_row_count=5)


@pytest.mark.parametrize("first_row", ["oops,25,yes", "2.Mar,25,maybe", "1.5,twenty,no", "?,x,yes"])
def test_one_word_does_not_make_a_header(read, get_warnings, first_row):
    reading = read(f"{first_row}\n{BODY}")
    assert len(reading.table) == 5 and ("no_header", 1) in get_warnings(reading)


@pytest.mark.parametrize("header", ["size,2019,c", "size,400,c", "1st,2nd,c", "size,30,c"])
def test_a_header_may_hold_numbers(read, get_warnings, header):
    reading = read(f"{header}\n{BODY}")
    assert list(reading.table) == header.split(",")
    assert get_warnings(reading) == ([("header_numbers", 1)] if "30" in header else [])


@pytest.mark.parametrize(
    ("header", "repeat"),
    [
        ("a,b,c", "A,B,C"),
        ("a,b,c", "a,b,result"),
        ("a,,c", "a,Unnamed: 1,c"),
        ("a,a,c", "a,a.1,c"),
        ("a,b,c", " a , b , c"),
    ],
)
def test_a_repeated_header_may_differ(read, cells, header, repeat):
    reading = read(f"{header}\n{BODY}{repeat}\n{BODY}")
    assert list(cells(reading).values()) == [values * 2 for values in VALUES]
    assert [note.line for note in reading.notes if note.kind == "repeated_header"] == [6]


def test_a_common_word_among_ranges_does_not_make_a_header(read):
    assert len(read(">=60,m\n30-59,f\n" + "30-59,m\n>=60,f\n30-59,f\n" * 4).table) == 14


def test_a_repeated_header_above_text(read, cells):
    reading = read("town,,state\nVan,x,well\nMuş,y,ill\ntown,Unnamed: 1,state\nVan,x,ill\n")
    assert cells(reading)["state"] == ["well", "ill", "ill"]
    rows = "Van,x,well\nMuş,y,ill\n" * 3
    assert len(read(f"town,kind,state\n{rows}town,kind,status\n{rows}").table) == 12


def test_values_named_like_their_columns_are_no_repeated_header(read):
    text = "id,bread,milk,eggs\n1,bread,milk,eggs\n2,bread,,eggs\n3,,milk,\n"
    assert len(read(text).table) == 3


@pytest.mark.parametrize("seed", range(3))
def test_a_clean_table_keeps_its_names_and_rows(read, seed):
    rng = random.Random(seed)
    generators = [
        lambda: str(rng.randint(0, 50)),
        lambda: rng.choice(["", "?", f"{rng.random():.2f}", f"{rng.random():.1f}"]),
        lambda: rng.choice(["red", "dark blue", "very light green", "grey"]),
        lambda: rng.choice("cdsntmi"),
        lambda: f"Person {rng.randrange(10**6)}",
        lambda: rng.choice(["cm", "kg", "days", "%"]),
    ]
    for _ in range(40):
        columns = [rng.choice(generators[2:]), *rng.choices(generators, k=rng.randint(1, 5))]
        names = [
            f"{rng.choice(['size', 'Top speed', 'Q'])} {letter}"
            for letter, _ in zip("uvwxyz", columns, strict=False)
        ]
        rows = [[generate() for generate in columns] for _ in range(rng.randint(12, 30))]
        text = "".join(",".join(row) + "\n" for row in [names, *rows])
        table = read(text).table
        assert (list(table), len(table)) == (names, len(rows)), text
