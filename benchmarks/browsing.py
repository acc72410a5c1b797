"""Timing a page in Chromium: from a key press or a click to the frame after its run and its last change."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, sync_playwright

TIMEOUT_MS = 180_000

_TIMING_SCRIPT = """
const clock = window.clock = { started: 0, painted: 0, busy: 0 }
const findAncestor = ({ target }, selector) =>
  (target.closest ? target : target.parentElement)?.closest(selector)
const isRelevant = record => record.attributeName || record.target.getRootNode() !== document ||
  findAncestor(record, '[data-testid=stMain]') && !findAncestor(record, '.stSlider, .stNumberInput, canvas')
let frame
const recordChange = () => frame ||= requestAnimationFrame(() => {
  frame = 0
  setTimeout(() => { clock.busy = clock.painted = performance.now() })
})
// A pruned node is removed once it has faded out, long after the new tree was drawn.
const endsFade = ({ removedNodes }) => removedNodes[0]?.classList?.contains('leaving')
const observer = clock.observer = new MutationObserver(records =>
  records.some(record => isRelevant(record) && !endsFade(record)) && recordChange())
// A table is drawn on a canvas. The elements inside that come later, and are only for screen readers.
const fillText = CanvasRenderingContext2D.prototype.fillText
CanvasRenderingContext2D.prototype.fillText = function (...text) {
  recordChange()
  fillText.apply(this, text)
}
const observerOptions = {  // includes the end of the run, whose last result may equal the previous one
  subtree: true, childList: true, characterData: true, attributeFilter: ['data-test-script-state'] }
const observeRoot = root => (observer.observe(root, observerOptions), root)
observeRoot(document)
const attachShadow = Element.prototype.attachShadow  // components draw inside shadow roots
Element.prototype.attachShadow = function (options) { return observeRoot(attachShadow.call(this, options)) }
for (const event of ['keydown', 'pointerup', 'change'])
  addEventListener(event, () => { clock.busy = performance.now(); clock.started ||= clock.busy }, true)
"""
_IS_IDLE_SCRIPT = """idleMs => {
  if (!document.querySelector('[data-test-script-state=notRunning]')) clock.busy = performance.now()
  return performance.now() - clock.busy > idleMs
}"""


@contextmanager
def chromium() -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(TIMEOUT_MS)
        page.add_init_script(_TIMING_SCRIPT)
        yield page


def open_at(page: Page, url: str) -> None:
    """Load `url` and wait until the page is idle."""
    page.goto(url)
    page.wait_for_selector("[data-testid=stMain] .stElementContainer", state="attached")
    page.wait_for_function(_IS_IDLE_SCRIPT, arg=700, polling=50)


def measure_response_time(page: Page, action: Callable[[], object]) -> float | None:
    """Return the milliseconds from `action` to the last repaint, or None if the page did not change."""
    page.evaluate("clock.started = clock.painted = 0")
    action()
    page.wait_for_function(_IS_IDLE_SCRIPT, arg=350, polling=50)
    milliseconds = page.evaluate("clock.started && clock.painted - clock.started")
    return milliseconds if milliseconds > 0 else None
