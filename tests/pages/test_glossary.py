from core.lessons.navigation import go_to_step


def test_tools_menu_opens_a_searchable_glossary(visit):
    page = visit("home", "weather")
    assert "SimpleKMeans" not in page.text
    assert "SimpleKMeans" in page.open("tools").click("Glossary").text
    page.set("glossary query", "IBk")
    assert "k-nearest neighbours" in page.text and "SimpleKMeans" not in page.text
    assert "No term matches" in page.set("glossary query", "<b>[(zzz").text


def test_lesson_opens_the_glossary_without_the_sidebar(visit):
    page = visit("lessons").change(lambda setup: go_to_step(setup, "naive-bayes", 1))
    assert "SimpleKMeans" in page.click("Glossary").text
