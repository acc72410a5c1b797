if (!window.hasGlassMineInputGuards) {
  window.hasGlassMineInputGuards = true;
  const DOUBLE_CLICK_MS = 500;
  const DOUBLE_CLICK_PIXELS = 12;
  const TEXT_FIELDS = 'textarea, input:is([type="text"], [type="number"]):not([role="combobox"])';

  // The page can be redrawn between the clicks of a double click, which puts another button under the pointer.
  let firstClick = null;
  const dropSecondClick = (event) => {
    const isSecondClick =
      firstClick &&
      event.timeStamp - firstClick.timeStamp < DOUBLE_CLICK_MS &&
      Math.hypot(event.clientX - firstClick.clientX, event.clientY - firstClick.clientY) < DOUBLE_CLICK_PIXELS;
    if (isSecondClick) {
      event.stopImmediatePropagation();
      event.preventDefault();
    } else if (event.type === "click") {
      firstClick = event.detail && event.target.closest('[class*="-single-click-"] button') ? event : null;
    }
  };
  for (const type of ["pointerdown", "click"]) window.addEventListener(type, dropSecondClick, true);

  // In a text field that holds text, Ctrl+Z belongs to the field. Streamlit would fire the Undo button.
  const keepTextUndo = (event) => {
    const isUndoKey = (event.ctrlKey || event.metaKey) && event.key?.toLowerCase() === "z";
    const isTextField = event.target.matches?.(TEXT_FIELDS);
    if (isUndoKey && isTextField) event.stopImmediatePropagation();
  };
  window.addEventListener("keydown", keepTextUndo, true);

  // A typed value reaches the server only when its field loses the focus, which a click on a download button
  // causes. The button then holds the file for the old value, and the rerun revokes it. So the click is
  // replayed once the rerun has redrawn the button.
  const RERUN_TIMEOUT_MS = 2000; // an edit that leaves the value as it was starts no rerun
  const POLL_INTERVAL_MS = 50;
  let hasUnsentEdit = false;
  let pendingDownload = null;
  window.addEventListener("input", (event) => (hasUnsentEdit ||= event.target.matches(TEXT_FIELDS)), true);
  new MutationObserver(() => (hasUnsentEdit = false)).observe(document.body, { attributeFilter: ["data-run-count"] });

  const deferDownload = (event) => {
    const container = event.target.closest?.(".stDownloadButton button")?.closest(".stElementContainer");
    const key = [...(container?.classList ?? [])].find((name) => name.startsWith("st-key-"));
    if (!event.isTrusted || !key || (!hasUnsentEdit && container.dataset.stale !== "true")) return;
    event.stopImmediatePropagation();
    clearInterval(pendingDownload);
    pendingDownload = setInterval(() => {
      if (performance.now() - event.timeStamp > RERUN_TIMEOUT_MS) hasUnsentEdit = false;
      const current = document.getElementsByClassName(key)[0];
      if (hasUnsentEdit || current?.dataset.stale === "true") return;
      clearInterval(pendingDownload);
      current?.querySelector("button").click();
    }, POLL_INTERVAL_MS);
  };
  window.addEventListener("click", deferDownload, true);
}
