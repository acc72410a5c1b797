// One model's canvas: its regions, the points, and the input that edits them.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const TOOL_KEYS = { p: "paint", m: "move", e: "erase" };
const KEY_STEP = 0.03;
const clamp = (value) => Math.min(Math.max(value, 0), 1);

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".panel");
  const panel = (root.panel ??= createPanel(root));
  panel.receive(data);
  return panel.connect();
}

function createPanel(root) {
  const canvas = root.querySelector("canvas");
  let data = null;
  let shapes = null;
  let hoveredNode = null;
  let connection = null;
  const draw = () => painter.data && drawPanel(canvas, data, shapes);
  const setText = (selector, text) => {
    const element = root.querySelector(selector);
    if (element.textContent !== text) element.textContent = text;
  };
  const highlightNode = () => painter.update({ highlight: shapes?.boxes[hoveredNode] ?? null });
  const handleTreeHover = ({ detail }) => {
    if (detail.viewer !== data.viewer) return;
    hoveredNode = detail.node;
    highlightNode();
  };
  handlePointer(canvas);
  handleKeyboard(canvas);

  return {
    receive(newData) {
      // A slow model's last regions stay, faded, until it has new ones.
      const lastAccuracy = newData.title === data?.title ? shapes?.validated : undefined;
      if (newData.result) shapes = createShapes(newData.result);
      else if (!newData.isPending || newData.title !== data?.title) shapes = null;
      data = newData;
      if (shapes?.isValidationPending) shapes.validated = lastAccuracy;
      root.classList.toggle("validating", Boolean(shapes?.isValidationPending));
      root.classList.toggle("stale", data.isPending);
      root.classList.toggle("best", data.isBest);
      setText(".training", shapes?.training ?? "–");
      setText(".validated", shapes?.validated ?? "–");
      setText(".validation dt", data.validationLabel);
      setText(".message", data.message);
      canvas.ariaLabel = shapes?.description ?? data.title;
      if (hoveredNode !== null) highlightNode();
      painter.update({});
    },
    connect() {
      connection?.abort();
      const { signal } = (connection = new AbortController());
      const observer = new ResizeObserver(draw);
      observer.observe(canvas);
      const themeObserver = new MutationObserver(draw); // the theme's variables are on an ancestor
      themeObserver.observe(document.querySelector(".stApp"), { attributeFilter: ["class"] });
      const unsubscribe = painter.subscribe(draw);
      document.addEventListener("glassmine:treehover", handleTreeHover, { signal });
      signal.onabort = () => {
        observer.disconnect();
        themeObserver.disconnect();
        unsubscribe();
      };
      const current = connection;
      return () => {
        current.abort();
        if (canvas.isConnected) return;
        painter.endStroke();
        painter.update({ cursor: null, highlight: null });
      };
    },
  };
}

function handlePointer(canvas) {
  const getPosition = (event) => {
    const box = canvas.getBoundingClientRect();
    return [clamp((event.clientX - box.left) / box.width), clamp((box.bottom - event.clientY) / box.height)];
  };
  canvas.onpointerdown = (event) => {
    if (event.button || !event.isPrimary) return;
    canvas.setPointerCapture(event.pointerId);
    painter.startStroke(getPosition(event));
  };
  canvas.onpointermove = (event) => event.isPrimary && painter.moveCursor(getPosition(event));
  canvas.onlostpointercapture = () => painter.endStroke();
  canvas.onpointerleave = () => painter.update({ cursor: null });
}

function handleKeyboard(canvas) {
  let position = [0.5, 0.5];
  canvas.onfocus = () => canvas.matches(":focus-visible") && painter.update({ cursor: position });
  canvas.onblur = () => {
    if (painter.cursor !== position) return; // a pointer has the cursor
    painter.endStroke();
    painter.update({ cursor: null });
  };
  canvas.onkeyup = ({ key }) => key === " " && painter.endStroke();
  canvas.onkeydown = (event) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    position = painter.cursor ?? position;
    if (key in ARROWS) {
      const step = event.shiftKey ? KEY_STEP / 6 : KEY_STEP;
      painter.moveCursor((position = position.map((value, side) => clamp(value + step * ARROWS[key][side]))));
    } else if (key === " " || key === "Enter") {
      if (!event.repeat) painter.isStroking ? painter.endStroke() : painter.startStroke(position);
    } else if (key === "Escape") painter.endStroke();
    else if (key.toLowerCase() in TOOL_KEYS) painter.update({ tool: TOOL_KEYS[key.toLowerCase()] });
    else if (painter.data?.classes[key - 1]) painter.update({ tool: "paint", label: key - 1 });
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
}
