// The browser's side of live_control.py. Only the newest value waits to be sent. After a quick run, a second
// request may follow the one in flight, so that the server computes while the browser draws.
if (!window.liveControl) {
  const ANSWER_TIMEOUT_MS = 3000; // in case a run was interrupted, and never answers
  const SLIDER = '.stSlider input[type="range"]';
  let component = null;
  let waiting = null;
  let [sequence, answered, maxInFlight] = [0, 0, 1];
  let [answerTimer, pauseTimer] = [null, null];
  let isDragging = false;
  let redraw = false;

  const getKey = (element) => {
    const host = element.getRootNode().host ?? element;
    return [...host.closest(".stElementContainer").classList].find((name) => name.startsWith("st-key-"));
  };
  const flush = () => waiting && !pauseTimer && sequence - answered < maxInFlight && send(waiting);
  const send = (report) => {
    waiting = null;
    isDragging = report.isActive;
    component?.setStateValue("drag", { ...report, sequence: ++sequence });
    if (!report.isActive) answered = sequence; // the next drag interrupts the slow work after a release
    clearTimeout(answerTimer);
    answerTimer = setTimeout(() => {
      answered = sequence;
      flush();
    }, ANSWER_TIMEOUT_MS);
  };

  window.liveControl = {
    move(element, value) {
      waiting = { key: getKey(element), value, isActive: true };
      flush();
    },
    release: (element, value) => send({ key: getKey(element), value, isActive: false }),
    isDragging: () => isDragging,
    update(mounted) {
      component = mounted;
      const { runCount, sequence: lastSequence, pauseMs, isQuick } = component.data;
      document.body.dataset.runCount = runCount;
      answered = Math.max(answered, Math.min(lastSequence, sequence));
      maxInFlight = isQuick && !pauseMs ? 2 : 1;
      clearTimeout(pauseTimer);
      pauseTimer = pauseMs && isDragging && setTimeout(() => {
        pauseTimer = null;
        flush();
      }, pauseMs);
      flush();
      // After its Rerun command, Streamlit dims the page until it is told of a run.
      if (document.querySelector('[data-test-script-state="rerunRequested"]'))
        component.setStateValue("redraw", (redraw = !redraw));
    },
  };

  // A slider is dragged by a pointer, or by an arrow key that repeats.
  let drag = null;
  const observer = new MutationObserver(() => {
    if (drag.input.valueAsNumber === drag.value) return;
    drag.value = drag.input.valueAsNumber;
    drag.hasMoved = true;
    liveControl.move(drag.input, drag.value);
  });
  const startDrag = (input) => {
    if (drag || !input || !component?.data.isLive) return;
    drag = { input, key: getKey(input), value: input.valueAsNumber, hasMoved: false };
    observer.observe(input, { attributeFilter: ["aria-valuetext"] });
  };
  const endDrag = () => {
    if (!drag) return;
    observer.disconnect();
    if (drag.hasMoved) send({ key: drag.key, value: drag.input.valueAsNumber, isActive: false });
    drag = null;
  };
  const handleKeyDown = (event) => {
    if (!event.repeat || !event.target.matches(SLIDER) || event.key === "Tab") return;
    startDrag(event.target);
    if (!drag || sequence === answered) return;
    event.preventDefault(); // the slider commits each key press, which would interrupt the run in flight
    event.stopImmediatePropagation();
  };
  addEventListener("pointerdown", ({ target }) => startDrag(target.closest(".stSlider")?.querySelector(SLIDER)), true);
  addEventListener("keydown", handleKeyDown, true);
  for (const type of ["pointerup", "pointercancel", "keyup"]) addEventListener(type, endDrag, true);
  addEventListener("blur", endDrag);
}
