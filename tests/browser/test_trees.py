import re
from itertools import combinations

import pytest
from playwright.sync_api import expect


def get_view_box(page):
    return [float(part) for part in page.locator(".canvas svg").get_attribute("viewBox").split()]


def test_clicking_a_node_opens_its_calculation(page):
    page.goto("/trees?data=loan")
    page.locator("g#r").click()
    expect(page.locator(".gm-explanation")).to_contain_text("0.971")
    expect(page.locator("g#r")).to_have_class(re.compile("focus"))
    page.locator("g#r-0").press("Enter")
    expect(page.locator(".gm-heading")).to_contain_text("owns a house is")
    page.get_by_role("button", name="Close").click()
    expect(page.locator(".gm-explanation")).to_have_count(0)


def test_folding_hides_a_subtree_and_counts_its_leaves(page):
    page.goto("/trees?data=titanic-study")
    nodes = page.locator(".canvas .node")
    expect(nodes).to_have_count(13)
    page.locator(".fold[data-path=r-0]").click()
    expect(nodes).to_have_count(6)
    expect(page.locator("g#r-0")).to_contain_text("+6 leaves")
    expect(page.locator(".gm-headline")).to_contain_text("9 leaves")
    page.locator(".fold[data-path=r-0]").click()
    expect(nodes).to_have_count(13)


def test_zoom_pan_and_fit(page):
    page.goto("/trees?data=titanic-study")
    expect(page.get_by_text("Cross-validated accuracy")).to_be_visible()
    expect(page.locator("g#r")).to_be_visible()
    fitted = get_view_box(page)
    page.get_by_role("button", name="Zoom in").click()
    zoomed = get_view_box(page)
    assert zoomed[2] == pytest.approx(fitted[2] / 1.3)

    page.locator("g#r-1").hover()
    page.mouse.down()
    page.mouse.move(400, 500, steps=4)
    page.mouse.up()
    assert get_view_box(page)[0] > zoomed[0] + 20
    expect(page.locator(".gm-explanation")).to_have_count(0)  # a drag is not a click

    page.get_by_role("button", name="Fit").click()
    assert get_view_box(page) == pytest.approx(fitted)


def test_an_instances_decision_path_is_highlighted(page):
    page.goto("/trees?data=weather")
    page.get_by_role("radio", name="Prediction").click()
    expect(page.locator(".node.highlighted")).to_have_count(3)
    expect(page.locator(".node.highlighted.focus")).to_contain_text("high")


@pytest.mark.parametrize(("label", "start"), [("SVG", b"<svg"), ("PNG", b"\x89PNG"), ("DOT", b"digraph")])
def test_the_tree_downloads(page, label, start):
    page.goto("/trees?data=weather")
    page.get_by_role("button", name="Unfold or save").click()
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    assert download.value.path().read_bytes().startswith(start)


def test_a_control_in_a_closed_popover_neither_resets_nor_undoes_a_setting(page):
    page.goto("/trees?data=labor")
    sections, thumbs = page.get_by_role("radiogroup").first, page.get_by_test_id("stSliderThumbValue")
    sections.get_by_text("Two trees").click()
    page.get_by_role("button", name="Settings", exact=True).first.click()
    page.get_by_role("slider", name="Minimum instances per leaf (-M)").press("ArrowRight")
    expect(thumbs.nth(1)).to_have_text("3")
    page.keyboard.press("Escape")
    sections.get_by_text("Analysis").click()
    expect(page.locator(".gm-headline")).to_contain_text("if-then rules")
    expect(thumbs).to_have_text(["0.25", "3"])


def test_the_tree_is_navigated_collapsed_and_zoomed_by_keyboard(page):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    page.goto("/trees?data=loan")
    expect(page.get_by_text("Cross-validated accuracy")).to_be_visible()
    expect(page.locator("g#r")).to_be_visible()
    page.get_by_role("radio", name="Tree", exact=True).focus()
    press("Tab", "Tab")
    expect(page.get_by_role("button", name="owns a house?, n = 15")).to_be_focused()
    press("ArrowDown", "ArrowRight")
    expect(page.get_by_role("button", name="owns a house? yes, approved, n = 6, 0 errors")).to_be_focused()
    press("ArrowLeft", "Space")
    expect(page.locator(".canvas .node")).to_have_count(3)
    expect(page.locator("g#r-0")).to_be_focused()
    press("Enter")
    expect(page.locator(".gm-heading")).to_have_text("owns a house is no")
    expect(page.locator("g#r-0")).to_be_focused()

    press(*"+++", "ArrowUp")
    expect(page.locator("g#r")).to_be_focused()
    _, top, width, _ = get_view_box(page)
    assert top < 40  # the view has followed to the root
    press("0")
    assert get_view_box(page)[2] == pytest.approx(width * 1.3**3)


# Records, for each frame, the opacities of the nodes that are leaving.
RECORD_FADING = """canvas => {
  window.opacities = [];
  const record = () => {
    opacities.push(...[...canvas.querySelectorAll("g.leaving")].map(node => +node.getAttribute("opacity")));
    requestAnimationFrame(record);
  };
  record();
}"""
MEASURE_TEXTS = """canvas => [...canvas.querySelectorAll(".node text")].map(text => {
  const {left, right, top, bottom} = text.getBoundingClientRect(), size = +text.getAttribute("font-size");
  const middle = (top + bottom) / 2, pixels = size * text.getScreenCTM().a;
  return {left, right, top: middle - pixels / 2, bottom: middle + pixels / 2, pixels};
})"""


@pytest.mark.parametrize("reduced_motion", ["no-preference", "reduce"])
def test_pruned_nodes_fade_and_the_others_keep_their_elements(page, reduced_motion):
    page.emulate_media(reduced_motion=reduced_motion)
    page.goto("/trees?data=titanic-study")
    nodes = page.locator(".canvas .node")
    expect(nodes).to_have_count(13)
    root = page.locator("g#r").element_handle()
    page.locator(".canvas").evaluate(RECORD_FADING)
    page.get_by_role("slider", name="Minimum instances per leaf (-M)").press("End")
    expect(nodes).not_to_have_count(13)
    expect(page.locator(".canvas .leaving")).to_have_count(0)
    is_fading = any(0 < opacity < 1 for opacity in page.evaluate("opacities"))
    assert is_fading == (reduced_motion == "no-preference")
    assert root.evaluate("node => node.isConnected && node.id") == "r"


@pytest.mark.parametrize(
    "query",
    [
        "data=titanic",
        "data=credit-g",
        "data=credit-g&view.section.trees=steps&view.trees.growing=40",
        "data=soybean&view.section.trees=instance",
        "data=labor&view.section.trees=side_by_side",
    ],
)
def test_text_has_at_least_12_pixels_and_never_overlaps(page, query):
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"/trees?{query}")
    expect(page.locator("g#r").first).to_be_attached()
    texts = page.locator(".canvas").first.evaluate(MEASURE_TEXTS)
    assert min(text["pixels"] for text in texts) >= 11.99
    for first, second in combinations(texts, 2):
        assert any(
            first[end] <= second[start] or second[end] <= first[start]
            for start, end in (("left", "right"), ("top", "bottom"))
        )


def test_a_phone_gets_a_tree_that_is_folded_to_its_width(page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto("/trees?data=titanic")
    page.wait_for_function(
        """canvas => {
          const frame = canvas.getBoundingClientRect(), nodes = [...canvas.querySelectorAll(".node")];
          const boxes = nodes.map(node => node.getBoundingClientRect());
          return nodes.length > 4 && boxes.every(box => box.left >= frame.left && box.right <= frame.right);
        }""",
        arg=page.locator(".canvas").element_handle(),
    )


def test_hovering_over_a_node_dispatches_an_event_to_the_document(page):
    page.goto("/trees?data=weather")
    expect(page.locator("g#r-1")).to_be_visible()
    page.evaluate("hovers = []; addEventListener('glassmine:treehover', event => hovers.push(event.detail))")
    page.locator("g#r-1").hover()
    page.mouse.move(5, 5)
    assert page.evaluate("hovers") == [
        {"viewer": "tree", "path": "r-1", "node": 2},
        {"viewer": "tree", "path": None, "node": None},
    ]


def test_two_trees_open_on_a_difference_below_the_top_levels(page):
    page.goto(
        "/trees?data=titanic&view.section.trees=side_by_side&view.trees.second_algorithm=J48"
        "&view.trees.second.J48.confidence=0.5&v=3"
    )
    for key in "first", "second":
        expect(page.locator(f".st-key-{key}-tree .node.marked").first).to_be_in_viewport()
