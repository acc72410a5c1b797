"""The pages on text data."""

from core.setup import text_settings

MESSAGE_KEY = "view.bayes.message"


def test_a_typed_message_is_classified_and_stays_text(visit):
    dashboard = visit("naive-bayes", "spam")
    assert [step.kind for step in dashboard.setup.steps] == ["word_vector"]
    assert "class = ham" in dashboard.set(MESSAGE_KEY, "lunch at noon <img src=x>").headline
    assert not any("<img" in html.value for html in dashboard.app.html)
    assert "class = spam" in dashboard.set(MESSAGE_KEY, "win cash").headline
    assert "prior decides: class = ham, with probability 0.5556" in dashboard.set(MESSAGE_KEY, "").headline


def test_a_selected_word_shows_its_counts(visit):
    dashboard = visit("naive-bayes", "spam")
    dashboard.change(lambda setup: setup.with_setting(text_settings.WORD, "free"))
    assert "6 of its 33 words 6 + 1 / 33 + 25 = 0.1207" in dashboard.text
    assert "25 words, from 16 documents" in dashboard.set("view.section.naive-bayes", "model").headline


def test_a_message_on_private_data_is_excluded_from_the_link(visit):
    dashboard = visit("naive-bayes")
    dashboard.upload("sms.tsv", "".join(f"{'ab'[n % 2]}\tword{n} is one of the words\n" for n in range(12)))
    dashboard.set(MESSAGE_KEY, "confidential words")
    assert "confidential" in dashboard.text
    assert "confidential" not in str(dict(dashboard.app.query_params))
