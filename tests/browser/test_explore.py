from playwright.sync_api import expect


def test_a_dragged_box_lists_its_instances(page):
    page.goto("/explore?data=iris&view.explore.x=petallength&view.explore.y=petalwidth")
    area = page.locator(".gm-chart .nsewdrag")
    expect(area).to_be_visible()
    box = area.bounding_box()
    page.mouse.move(box["x"] + 2, box["y"] + box["height"] - 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.27, box["y"] + box["height"] * 0.68, steps=4)
    page.mouse.up()
    expect(page.get_by_text("50 instances selected")).to_be_visible()  # the setosa flowers
