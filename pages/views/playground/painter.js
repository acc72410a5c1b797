// The state that the toolbar and the panels share. An edit is drawn at once, and then reported to the server.
// Points are a flat list of x, y and label, with x and y in steps. A position is [x, y], from 0 to 1, y upwards.
const painter = (window.playgroundPainter ??= createPainter());

function createPainter() {
  const SPACING = 0.028; // between two points of a stroke
  const SPREAD = 0.03; // the standard deviation of a stroke's points around its path
  const ACKNOWLEDGE_TIMEOUT_MS = 5000; // after which the server's points replace the local ones
  const listeners = new Set();
  let frame = 0;
  let stroke = null;
  let revision = 0;
  let timer = null; // set while the server has not acknowledged `revision`

  const self = {
    ERASER_RADIUS: 0.065,
    GRAB_RADIUS: 0.06,
    data: null, // the server's
    element: null, // through which edits are reported
    points: [],
    tool: "paint",
    label: 0,
    cursor: null,
    highlight: null, // a box in canvas coordinates
    isFull: false,
    frameCount: 0,
    pointLayer: {}, // the points' bitmap, which all panels copy

    get isStroking() {
      return stroke !== null;
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    update(changes) {
      Object.assign(self, changes);
      frame ||= requestAnimationFrame(() => {
        frame = 0;
        self.frameCount++;
        for (const listener of listeners) listener();
      });
    },
    receive(data, element) {
      self.update({ data, element });
      if (data.revision === revision) clearTimer();
      adoptServerPoints();
    },
    getPosition: (index) => self.data.axes.map((axis, side) => self.points[index + side] / axis.stepCount),
    findGrabbedIndex(position) {
      if (stroke) return stroke.grabbedIndex;
      let [nearest, minDistance] = [-1, self.GRAB_RADIUS];
      for (let index = 0; index < self.points.length; index += 3) {
        const distance = measureDistance(self.getPosition(index), position);
        if (distance <= minDistance) [nearest, minDistance] = [index, distance];
      }
      return nearest;
    },
    startStroke(position) {
      if (stroke || !self.data) return;
      const grabbedIndex = self.tool === "move" ? self.findGrabbedIndex(position) : -1;
      stroke = { tool: self.tool, last: position, grabbedIndex, isChanged: false };
      self.update({ cursor: position, isFull: false });
      if (stroke.tool === "paint") applyEdit(addPoint(position));
      if (stroke.tool === "erase") applyEdit(erasePoints(position));
    },
    moveCursor(position) {
      self.update({ cursor: position });
      if (!stroke) return;
      if (stroke.tool === "move") return applyEdit(movePoint(position));
      let isChanged = false;
      for (let distance; (distance = measureDistance(stroke.last, position)) >= SPACING; ) {
        stroke.last = stroke.last.map((value, side) => value + ((position[side] - value) * SPACING) / distance);
        if (stroke.tool === "erase") isChanged = erasePoints(stroke.last) || isChanged;
        else isChanged = addPoint(stroke.last.map((value) => value + SPREAD * sampleNormal())) || isChanged;
      }
      applyEdit(isChanged);
    },
    endStroke() {
      if (stroke?.isChanged) report("release");
      stroke = null;
      adoptServerPoints();
    },
    clear() {
      self.update({ points: [], isFull: false });
      report("release");
    },
  };

  const measureDistance = ([x0, y0], [x1, y1]) => Math.hypot(x1 - x0, y1 - y0);
  const sampleNormal = () => Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());
  const toSteps = (position) => self.data.axes.map((axis, side) => Math.round(position[side] * axis.stepCount));

  function addPoint(position) {
    self.isFull = self.points.length >= 3 * self.data.maxPoints;
    if (self.isFull || position.some((value) => value < 0 || value > 1)) return false;
    self.points.push(...toSteps(position), self.label);
    return true;
  }
  function erasePoints(position) {
    const previousLength = self.points.length;
    const isRetained = (index) => measureDistance(self.getPosition(index), position) > self.ERASER_RADIUS;
    self.points = self.points.filter((_, index) => isRetained(index - (index % 3)));
    return self.points.length < previousLength;
  }
  function movePoint(position) {
    if (stroke.grabbedIndex < 0) return false;
    self.points.splice(stroke.grabbedIndex, 2, ...toSteps(position));
    return true;
  }
  function applyEdit(isChanged) {
    if (!isChanged) return;
    stroke.isChanged = true;
    report("move");
  }
  function report(method) {
    revision = Math.max(revision + 1, Date.now()); // unique across reloads too
    clearTimer();
    timer = setTimeout(() => {
      clearTimer();
      adoptServerPoints();
    }, ACKNOWLEDGE_TIMEOUT_MS);
    window.liveControl[method](self.element, { points: [...self.points], revision });
  }
  function clearTimer() {
    clearTimeout(timer);
    timer = null;
  }
  function adoptServerPoints() {
    if (!stroke && !timer && self.data) self.update({ points: [...self.data.points] });
  }
  return self;
}
