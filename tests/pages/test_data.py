TYPED = "Spring survey,,\n,,\nhours,group,passed\n1,day,no\n2,Day ,No\n,,\n"
TYPED += "7,evening,yes\nhours,group,passed\n8,Evening,YES\n"


def test_titanic_shows_types_missing_values_exclusions_and_credit(visit):
    dashboard = visit("data")
    assert "891 instances and 12 attributes" in dashboard.headline
    assert "Age numeric · 20% missing" in dashboard.text  # 177 of 891
    assert "Sex nominal (2) · none missing" in dashboard.text
    assert "Not in use. A row number" in dashboard.text
    assert "Licence: CC0" in dashboard.text


def test_an_attribute_has_a_full_size_chart(visit):
    page = visit("data").set("view.data.column", "Sex")
    assert "male 577 female 314 Instances by Sex" in page.text
    alt_text = "Sex. male: 577 instances (468 no and 109 yes); female: 314 instances (81 no and 233 yes)"
    assert any(f'aria-label="{alt_text}"' in element.value for element in page.app.html)


def test_cleaned_values_are_listed_and_can_be_restored(visit):
    dashboard = visit("data").upload("survey.csv", TYPED).set("view.section.data", "file")
    assert "4 instances" in dashboard.headline
    assert "Spring survey" in dashboard.text
    assert dashboard.app.number_input("reading header_row").value == 3
    assert "5 instances" in dashboard.set("reading tidy", False).headline


def test_guesses_are_shown_and_can_be_changed(visit):
    content = "şehir;boy;sınıf\r\nIğdır;1,72;iyi\r\nİzmir;1,65;kötü\r\n".encode("cp1254")
    dashboard = visit("data").upload("boy.csv", content).set("view.section.data", "file")
    assert "sınıf" in dashboard.headline
    assert [dashboard.app.selectbox(f"reading {name}").value for name in ("separator", "decimal")] == [
        ";",
        ",",
    ]
    assert "sýnýf" in dashboard.set("reading encoding", "cp1252").headline
    assert "3 instances" in dashboard.set("reading header_row", 0).headline


def test_a_missing_marker_can_become_a_category(visit):
    dashboard = visit("data").upload("pain.csv", "agri,c\nNone,a\nMild,b\nNA,a\n?,b\n")
    assert "agri nominal (2) · 50% missing" in dashboard.text
    dashboard.set("view.section.data", "file").set("reading missing", ["?"]).set(
        "view.section.data", "columns"
    )
    assert "agri nominal (3) · 25% missing" in dashboard.text


def test_a_columns_type_can_be_changed(visit):
    dashboard = visit("data").upload("t.csv", "deck,c\n1,a\n2,b\n3,a\n").set("view.section.data", "file")
    assert (
        "deck nominal (3)"
        in dashboard.set("type of deck", "category").set("view.section.data", "columns").text
    )


def test_a_change_that_cannot_be_made_keeps_the_table(visit):
    dashboard = (
        visit("data")
        .upload("t.csv", "x,c\n1,a\n2,b\n")
        .set("view.section.data", "file")
        .set("reading header_row", 50)
    )
    assert "That change was not made" in dashboard.messages
    assert "2 instances" in dashboard.headline


def test_text_in_a_numeric_column_is_reported(visit):
    rows = "".join(f"{'tall' if row == 7 else 150 + row},{'ab'[row % 2]}\n" for row in range(60))
    dashboard = visit("data").upload("t.csv", "height,c\n" + rows)
    assert "'tall' (first on line 9)" in dashboard.text
    assert "height numeric" in dashboard.text


def test_a_date_reaches_the_models_as_year_month_and_weekday(visit):
    rows = "".join(f"2024-01-{day:02},{'rest' if day % 7 in (0, 6) else 'work'}\n" for day in range(1, 29))
    dashboard = visit("data").upload("days.csv", "day,plan\n" + rows)
    assert "Models see day as year, month and weekday." in dashboard.text
    assert "day weekday" in dashboard.go("trees").headline


def test_each_warning_is_shown_and_its_fix_works(visit):
    rows = [f"{row * 1.37:.2f},{row * 7 % 101},{'pq'[row % 2]},{'ab'[row % 2]}\n" for row in range(300)]
    dashboard = visit("data").upload(
        "t.csv", "x,y,verdict,c\n" + "".join([*rows, *rows[:40], "0.5,3,p,typo\n"])
    )
    assert "'verdict' alone gets" in dashboard.text
    assert "'typo' (1 instance)" in dashboard.text
    assert "40 of 341 instances" in dashboard.text and "row 301" in dashboard.text
    dashboard.click("Leave it out").click("Drop those instances").click("Drop the copies")
    assert not [button for button in dashboard.app.button if (button.key or "").startswith("fix")]
    assert "Prior 150 + 1 / 300 + 2" in dashboard.go("naive-bayes").text


def test_a_table_can_be_typed_and_closed(visit):
    dashboard = visit("data")
    dashboard.app.text_area[0].set_value("hours\tpassed\n1\tno\n7\tyes")
    assert "Typed table has 2 instances and 2 attributes" in dashboard.click("Use this table").headline
    assert "Titanic" in dashboard.set("view.section.data", "file").click("Close this table").headline


def test_an_accepted_reading_warning_becomes_a_note(visit):
    page = visit("data").upload("fees.csv", 'fee,paid\n"2,458",yes\n"1,100",no\n')
    assert "1 warning" in page.go("trees").text and "thousands mark" in page.go("data").text
    page.click("Keep as read")
    assert "warning" not in page.go("trees").text and "1 note" in page.text
    assert not [button for button in page.go("data").app.button if button.label == "Keep as read"]
    assert "thousands mark" in page.set("view.section.data", "file").text
