GRADES = "id,hours,passed\n" + "".join(f"{row + 1},{row % 10},{int(row % 10 > 4)}\n" for row in range(40))


def test_titanic_is_the_default_and_excludes_its_identifiers(visit):
    dashboard = visit()
    assert dashboard.app.selectbox("dataset").value == "titanic"
    assert dashboard.checked_attributes == [
        "Pclass",
        "Sex",
        "Age",
        "SibSp",
        "Parch",
        "Fare",
        "Embarked",
    ]


def test_dataset_target_and_columns_survive_moving_between_pages(visit):
    dashboard = (
        visit("data").set("dataset", "weather").set("target", "windy").use_attributes(["outlook", "play"])
    )
    for page in "trees", "naive-bayes", "compare", "data":
        dashboard.go(page)
        assert dashboard.app.selectbox("dataset").value == "weather"
        assert dashboard.app.selectbox("target").value == "windy"
        assert dashboard.checked_attributes == ["outlook", "play"]


def test_switching_back_to_a_dataset_restores_its_setup(visit):
    dashboard = visit("data", "weather").set("target", "windy").set("dataset", "iris")
    assert dashboard.app.selectbox("target").value == "class"
    assert dashboard.set("dataset", "weather").app.selectbox("target").value == "windy"


def test_a_link_to_an_unknown_dataset_is_reported(visit):
    dashboard = visit("home", "nowhere")
    assert dashboard.setup.dataset == "titanic"
    assert "not here" in dashboard.messages


def test_an_upload_opens_with_its_row_numbers_left_out(visit):
    dashboard = visit("data").upload("grades.csv", GRADES)
    assert all(value in dashboard.headline for value in ("40 instances", "3 attributes", "passed"))
    assert dashboard.checked_attributes == ["hours"]
    assert "It only numbers the rows." in dashboard.text


def test_a_rejected_file_reports_the_line_and_keeps_the_dataset(visit):
    dashboard = visit("data", "iris").upload("long.csv", "x,y,c\n1,2,a\n3,4,5,b\n6,7,a\n")
    assert "line 3" in dashboard.messages.lower()
    assert "150 instances" in dashboard.headline


def test_uploads_with_one_file_name_are_isolated_between_sessions(visit):
    first = visit("trees").upload("same.csv", "colour,c\n" + "red,a\nblue,b\n" * 6)
    second = visit("trees").upload("same.csv", "shape,c\n" + "round,a\nflat,b\n" * 6)
    assert "colour" in first.run().headline
    assert "shape" in second.headline
    assert not any("same" in option for option in visit().app.selectbox("dataset").options)


def test_a_numeric_target_can_be_grouped_into_ranges(visit):
    dashboard = visit("naive-bayes", "cpu")
    assert "116 different numbers" in dashboard.messages
    assert "Naive Bayes predicts class =" in dashboard.click("Group class into 3 ranges").headline


def test_a_single_class_offers_another_target(visit):
    dashboard = visit("trees").upload("one.csv", "x,group,c\n" + "1,u,a\n2,v,a\n" * 6).set("target", "c")
    assert "Every instance has the same 'c'" in dashboard.messages
    assert "To predict group" in dashboard.click("Predict group instead").headline


def test_more_folds_than_rows_suggests_a_smaller_fold_count(visit):
    dashboard = visit("trees").upload("few.csv", "saat,gecti\n1,0\n2,0\n3,0\n7,1\n8,1\n9,1\n")
    assert "2 leaves" in dashboard.headline
    assert "6 instances cannot fill 10 folds" in dashboard.messages
    assert "Cross-validated accuracy" in dashboard.click("Use 6 folds").metrics


def test_the_attributes_are_listed_in_the_files_order_with_the_class(visit):
    data = visit("data", "titanic").attribute_list
    assert data["names"][:2] == ["PassengerId", "Pclass"]
    assert data["names"][data["target"]] == "Survived" and 0 in data["leftOut"]
