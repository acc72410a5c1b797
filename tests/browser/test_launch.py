import socket
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect


def test_a_deep_link_works_as_the_first_request_and_makes_no_external_request(browser, fresh_server):
    with browser.new_page() as page:
        hosts = set()
        page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        page.goto(f"{fresh_server}/naive-bayes?data=course")
        expect(page.locator(".gm-headline")).to_contain_text(
            "bought = yes, with posterior probability 0.7353"
        )
        expect(page.get_by_test_id("stSidebar")).to_contain_text("Attributes in use: 3 of 3")
        page.get_by_role("link", name="Trees").click()
        expect(page.locator(".canvas svg")).to_contain_text("n = 10")
        assert hosts - {None} == {"127.0.0.1"}

    # A server on every interface would also answer at this second loopback address.
    with pytest.raises(OSError):
        socket.create_connection(("127.0.0.2", urlsplit(fresh_server).port), timeout=1)
