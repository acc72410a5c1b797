from core.figures.markup import tag
from core.figures.style import escape_plotly


def test_html_escapes_text_and_attributes_but_not_its_own_tags():
    made = tag("p.note", "<b>", tag("i", "a&b"), title='"x"')
    assert made == '<p class="note" title="&quot;x&quot;">&lt;b&gt;<i>a&amp;b</i></p>'


def test_chart_text_holds_no_tag_or_template():
    assert escape_plotly("<b>%{y}") == "&lt;b&gt;%&#123;y}"
