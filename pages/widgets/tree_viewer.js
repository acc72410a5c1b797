// Shows the nodes that the server has laid out, and animates each change in place.
const SVG = "http://www.w3.org/2000/svg"
const HOVER_EVENT = "glassmine:treehover"
const TIME_CONSTANT = 75  // milliseconds in which a motion covers 63% of its remaining distance
const FADE_OUT_RATE = 0.6  // relative to a motion's, so that a pruned branch is seen to go
const MAX_DRAG_FRAME_TIME = 20  // milliseconds
const WIDTH_REPORT_DELAY = 250
const PLUS = "M-3.5 0h7M0 -3.5v7"
const BUTTON_ICONS = { Fold: "M-3.5 0h7", Unfold: PLUS, Split: PLUS, Prune: "M-2.6 -2.6l5.2 5.2m0 -5.2l-5.2 5.2" }
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)")
const viewers = new WeakMap()

export default function ({ data, parentElement, setTriggerValue, setStateValue }) {
  if (!viewers.has(parentElement)) viewers.set(parentElement, new Viewer(parentElement))
  const viewer = viewers.get(parentElement)
  Object.assign(viewer, { sendTrigger: setTriggerValue, sendState: setStateValue })
  viewer.update(data)
}

const getParentPath = path => path.split("-").slice(0, -1).join("-")

function createElement(name, attributes = {}) {
  const element = document.createElementNS(SVG, name)
  setAttributes(element, attributes)
  return element
}

function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes))
    if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value)
}

// Numbers that approach a target exponentially. A new target therefore continues from the current values.
class Motion {
  constructor(values, tolerance) {
    Object.assign(this, { values: [...values], target: values, tolerance })
  }

  // Cover `fraction` of the remaining distance, and return whether the values changed.
  advance(fraction) {
    const distance = Math.max(...this.target.map((target, index) => Math.abs(target - this.values[index])))
    const isFinal = fraction === 1 || distance < this.tolerance
    this.values = this.target.map((target, index) => (isFinal ? target : target + (this.values[index] - target) * (1 - fraction)))
    return distance > 0
  }
}

// The elements of one node and of the edge to it. They persist for as long as the node is in the tree.
class NodeView {
  constructor(node, parent, edgeLayer, nodeLayer) {
    const [x, y] = parent ? parent.position.values : node.position
    this.position = new Motion([x, y], 0.2)
    this.edgePoints = new Motion(node.edge.map((_, index) => (index % 2 ? y + (parent?.node.size[1] ?? 0) : x)), 0.2)
    this.opacity = new Motion([0], 0.02)
    this.edge = edgeLayer.appendChild(createElement("path"))
    this.group = nodeLayer.appendChild(createElement("g"))
    this.body = this.group.appendChild(createElement("g"))
    this.tag = this.group.appendChild(createElement("text", { class: "tag", x: 8, y: -3 }))
    this.button = createElement("g", { role: "button" })
    this.button.innerHTML = '<circle class="target" r="12"/><circle r="6.5"/><path/>'
    this.paint()
  }

  update(node, parent, data) {
    if (node.markup !== this.node?.markup) this.body.innerHTML = node.markup
    Object.assign(this, { node, isLeaving: false })
    this.position.target = node.position
    this.edgePoints.target = node.edge
    this.opacity.target = [1]
    const { path } = node, isCollapsed = node.isExpanded === false
    const isMarked = data.marked.includes(path)
    const hidesMarked = isCollapsed && data.marked.some(marked => marked.startsWith(`${path}-`))
    const states = { pruned: node.isPruned, highlighted: path in data.highlights, focus: path === data.focus, marked: isMarked, "hides-marked": hidesMarked && !isMarked }
    const classes = Object.keys(states).filter(name => states[name])
    const remarks = [isCollapsed && "folded", isMarked && "differs"].filter(Boolean)
    setAttributes(this.body, {
      id: path, class: ["node", ...classes].join(" "),
      role: data.isClickable && node.index !== null ? "button" : "img",
      tabindex: path === "r" ? 0 : -1,  // the arrow keys lead on from the root
      "aria-label": `${parent?.node.title ?? ""} ${[node.description, ...remarks].join(", ")}`.trim(),
    })
    setAttributes(this.edge, { class: ["edge", ...classes].join(" "), "stroke-width": node.edgeWidth })
    this.group.removeAttribute("class")
    this.group.removeAttribute("aria-hidden")
    if (this.tag.textContent !== (data.highlights[path] ?? "")) this.tag.textContent = data.highlights[path] ?? ""
    this.updateButton(data.isPrunable)
  }

  updateButton(isEditable) {
    const { isExpanded, index, path, size } = this.node
    const isLeaf = isExpanded === null
    if (isLeaf && !(isEditable && index !== null)) return this.button.remove()
    this.action = isLeaf ? "Split" : !isExpanded ? "Unfold" : isEditable ? "Prune" : "Fold"
    setAttributes(this.button, { class: `fold ${this.action.toLowerCase()}-action`, "aria-label": this.action, "data-path": path, transform: `translate(0 ${size[1] + 4})` })
    setAttributes(this.button.lastChild, { d: BUTTON_ICONS[this.action] })
    if (!this.button.parentNode) this.group.append(this.button)
  }

  startLeaving() {
    this.isLeaving = true
    this.opacity.target = [0]
    setAttributes(this.group, { class: "leaving", "aria-hidden": true })
    for (const name of ["id", "class", "role", "tabindex"]) this.body.removeAttribute(name)
    this.edge.setAttribute("class", "edge leaving")
    this.button.remove()
  }

  // Return whether the node is still moving or fading.
  advance(fraction) {
    const fadeFraction = this.isLeaving ? 1 - (1 - fraction) ** FADE_OUT_RATE : fraction
    const changes = [this.position.advance(fraction), this.edgePoints.advance(fraction), this.opacity.advance(fadeFraction)]
    if (changes.includes(true)) this.paint()
    return changes.includes(true)
  }

  paint() {
    const opacity = this.opacity.values[0], points = this.edgePoints.values.map(value => value.toFixed(1))
    setAttributes(this.group, { transform: `translate(${this.position.values.join(" ")})`, opacity })
    if (points.length) setAttributes(this.edge, { d: `M${points.slice(0, 2)}L${points.slice(2, 4)}C${points.slice(4)}`, "stroke-opacity": opacity })
  }

  remove() {
    this.group.remove()
    this.edge.remove()
  }
}

// `manualCamera` is null until the user zooms or pans. A camera is its centre's x and y, and its scale.
class Viewer {
  constructor(root) {
    this.canvas = root.querySelector(".canvas")
    this.svg = this.canvas.appendChild(createElement("svg"))
    this.layers = [this.svg.appendChild(createElement("g")), this.svg.appendChild(createElement("g"))]
    Object.assign(this, { views: new Set(), viewByPath: new Map(), manualCamera: null, hoveredView: null })
    const tools = { in: () => this.zoom(1.3), out: () => this.zoom(1 / 1.3), fit: () => this.showWholeTree() }
    root.querySelector(".tools").onclick = event => tools[event.target.dataset.do]?.()
    this.canvas.onwheel = event => this.handleWheel(event)
    this.canvas.onpointerdown = event => this.startDrag(event)
    this.canvas.onkeydown = event => this.handleKey(event)
    this.canvas.onclick = ({ target }) => (target.closest(".fold") ? this.pressButton(this.findView(target)) : this.selectNode(this.findView(target)))
    for (const type of ["pointerover", "focusin"]) this.canvas.addEventListener(type, event => this.setHoveredView(this.findView(event.target)))
    for (const type of ["pointerleave", "focusout"]) this.canvas.addEventListener(type, () => this.setHoveredView(null))
    new ResizeObserver(([entry]) => this.handleResize(entry.contentRect)).observe(this.canvas)
  }

  update(data) {
    const serialised = JSON.stringify(data)
    if (serialised === this.serialised) return
    const previous = this.data, isNewScope = data.scope !== previous?.scope
    Object.assign(this, { data, serialised })
    if (data.height !== previous?.height) this.canvas.style.height = `${data.height}px`
    if (!previous) this.frame = { width: this.canvas.clientWidth, height: data.height }
    if (isNewScope) Object.assign(this, { manualCamera: null, showsWholeTree: false, anchorPath: null })
    if (data.focus !== previous?.focus) this.anchorPath = null
    const focusedPath = this.canvas.querySelector(".node:focus")?.id
    this.reconcileNodes(data)
    this.svg.classList.toggle("dimmed", Object.keys(data.highlights).length > 0)
    if (data.focus && data.focus !== previous?.focus) this.revealNode(data.focus)
    if (focusedPath) (this.viewByPath.get(focusedPath) ?? this.viewByPath.get(getParentPath(focusedPath)))?.body.focus({ preventScroll: true })
    if (this.hoveredView) this.dispatchHover(this.hoveredView.isLeaving ? null : this.hoveredView)
    this.startAnimation(!previous)
    this.scheduleWidthReport()
  }

  // A node keeps its elements if its path and its branch are unchanged. Failing that, it takes those of a
  // node on the same branch of the same attribute, so that a raised subtree moves to its new position.
  reconcileNodes(data) {
    const getKey = node => `${node.path} ${node.branch}`
    const candidates = [...this.views].sort((first, second) => second.isLeaving - first.isLeaving)
    const viewByKey = new Map(candidates.map(view => [getKey(view.node), view]))
    const matches = data.nodes.map(node => viewByKey.get(getKey(node)))
    const unmatched = new Set(this.views)
    for (const view of matches) unmatched.delete(view)
    const movable = Map.groupBy([...unmatched].filter(view => !view.isLeaving), view => view.node.branch)
    this.viewByPath = new Map()
    data.nodes.forEach((node, index) => {
      const parent = this.viewByPath.get(getParentPath(node.path))
      const view = matches[index] ?? movable.get(node.branch)?.shift() ?? new NodeView(node, parent, ...this.layers)
      unmatched.delete(view)
      view.update(node, parent, data)
      this.views.add(view)
      this.viewByPath.set(node.path, view)
    })
    for (const view of unmatched) view.startLeaving()
  }

  startAnimation(isImmediate = false) {
    if (this.frame.width) {
      const { x, y, scale } = this.getTargetCamera()
      const target = [x, y, this.frame.width / scale]
      this.camera ??= new Motion(target, 0.2)
      this.camera.target = target
    }
    if (isImmediate || reducedMotion.matches || this.isTooSlowToAnimate()) return this.advance(1)
    if (this.isAnimating) return
    this.isAnimating = true
    let previousTime = performance.now() - 16
    const drawFrame = time => {
      this.meanFrameTime = 0.7 * (this.meanFrameTime ?? 16) + 0.3 * (time - previousTime)
      this.isAnimating = this.advance(1 - Math.exp(-Math.min(Math.max(time - previousTime, 1), 50) / TIME_CONSTANT))
      previousTime = time
      if (this.isAnimating) requestAnimationFrame(drawFrame)
    }
    requestAnimationFrame(drawFrame)
  }

  // Where painting is slow, the frames between two updates of a drag would halve the rate of updates.
  isTooSlowToAnimate() {
    return window.liveControl?.isDragging() && this.meanFrameTime > MAX_DRAG_FRAME_TIME
  }

  // Cover `fraction` of every remaining distance, and return whether anything changed.
  advance(fraction) {
    let hasChanged = this.camera?.advance(fraction) ?? false
    for (const view of this.views) {
      hasChanged = view.advance(fraction) || hasChanged
      if (!view.isLeaving || view.opacity.values[0]) continue
      view.remove()
      this.views.delete(view)
    }
    if (this.camera) {
      const [x, y, width] = this.camera.values, height = (width * this.frame.height) / this.frame.width
      setAttributes(this.svg, { viewBox: `${x - width / 2} ${y - height / 2} ${width} ${height}` })
    }
    return hasChanged
  }

  // The whole tree if its text is then readable, and otherwise the part around the node of interest.
  getTargetCamera() {
    if (this.manualCamera) return this.manualCamera
    const { bounds: [left, top, width, height], minScale, maxScale, focus, marked } = this.data
    const scale = Math.min(this.frame.width / width, this.frame.height / height, maxScale)
    if (scale >= minScale || this.showsWholeTree) return { x: left + width / 2, y: top + height / 2, scale }
    const centre = this.getCentre(this.anchorPath) ?? this.getCentre(focus) ?? this.getCentre(marked[0]) ?? this.getCentre("r")
    const clamp = (value, start, length, frameLength) =>
      frameLength > length ? start + length / 2 : Math.min(Math.max(value, start + frameLength / 2), start + length - frameLength / 2)
    return { x: clamp(centre.x, left, width, this.frame.width), y: clamp(centre.y, top, height, this.frame.height), scale: 1 }
  }

  getCentre(path) {
    const node = this.viewByPath.get(path)?.node
    return node && { x: node.position[0], y: node.position[1] + node.size[1] / 2 }
  }

  // Move a manual camera to the node at `path`, if that node is outside the frame.
  revealNode(path) {
    const centre = this.getCentre(path), camera = this.manualCamera
    if (!centre || !camera) return
    const isOutside = (axis, frameLength) => Math.abs(centre[axis] - camera[axis]) > frameLength / camera.scale / 2 - 50
    if (isOutside("x", this.frame.width) || isOutside("y", this.frame.height)) this.manualCamera = { ...camera, ...centre }
  }

  handleResize({ width, height }) {
    if (!width || !this.data || (Math.abs(width - this.frame.width) < 1 && height === this.frame.height)) return
    if (this.camera) this.camera.values[2] *= width / this.frame.width  // the scale stays continuous
    this.frame = { width, height }
    this.startAnimation()
    this.advance(0)
    this.scheduleWidthReport()
  }

  // The server folds the tree for a nominal width. Only a narrower frame costs a rerun.
  scheduleWidthReport() {
    clearTimeout(this.reportTimer)
    this.reportTimer = setTimeout(() => {
      const width = this.frame.width < 0.97 * this.data.nominalWidth ? 10 * Math.floor(this.frame.width / 10) : null
      if (this.canvas.isConnected && width !== 0 && width !== this.data.reportedWidth) this.sendState("width", width)
    }, WIDTH_REPORT_DELAY)
  }

  findView(element) {
    return [...this.viewByPath.values()].find(view => view.group.contains(element)) ?? null
  }

  setHoveredView(view) {
    if (view !== this.hoveredView) this.dispatchHover(view)
  }

  dispatchHover(view) {
    this.hoveredView = view
    const detail = { viewer: this.data.key, path: view?.node.path ?? null, node: view?.node.index ?? null }
    this.canvas.dispatchEvent(new CustomEvent(HOVER_EVENT, { detail, bubbles: true, composed: true }))
  }

  selectNode(view) {
    if (view && this.data.isClickable && view.node.index !== null) this.sendTrigger("click", view.node.path)
  }

  pressButton(view) {
    const { path, isExpanded } = view.node
    if (!view.button.parentNode) return
    if (view.action === "Split") return this.selectNode(view)
    if (view.action === "Prune") return this.sendTrigger("prune", path)
    this.anchorPath = path.replace(/-more$/, "")
    this.sendTrigger("fold", [path, !isExpanded])
  }

  focusNode(view) {
    if (!view) return
    view.body.focus({ preventScroll: true })
    this.anchorPath = view.node.path
    this.revealNode(view.node.path)
    this.startAnimation()
  }

  setManualCamera(camera) {
    this.manualCamera = camera
    this.startAnimation(true)
  }

  showWholeTree() {
    this.showsWholeTree = true
    this.setManualCamera(null)
  }

  // The point (dx, dy) from the frame's centre stays where it is.
  zoom(factor, dx = 0, dy = 0) {
    const { x, y, scale } = this.getTargetCamera()
    const next = Math.min(Math.max(scale * factor, 0.02), 5)
    this.setManualCamera({ x: x + dx / scale - dx / next, y: y + dy / scale - dy / next, scale: next })
  }

  pan(dx, dy) {
    const { x, y, scale } = this.getTargetCamera()
    this.setManualCamera({ x: x - dx / scale, y: y - dy / scale, scale })
  }

  // A plain scroll is left to the page. A pinch on a touchpad arrives with ctrlKey set.
  handleWheel(event) {
    if (!event.ctrlKey && !event.metaKey) return
    event.preventDefault()
    const frame = this.canvas.getBoundingClientRect()
    const factor = Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 150)
    this.zoom(factor, event.clientX - frame.x - frame.width / 2, event.clientY - frame.y - frame.height / 2)
  }

  startDrag(start) {
    let last = start
    this.canvas.onpointermove = event => {
      if (!event.buttons) return
      if (last === start && Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < 4) return
      this.canvas.setPointerCapture(event.pointerId)  // from here on it is a drag, not a click
      this.canvas.classList.add("dragging")
      this.pan(event.clientX - last.clientX, event.clientY - last.clientY)
      last = event
    }
    this.canvas.onpointerup = this.canvas.onpointercancel = () => {
      this.canvas.onpointermove = null
      this.canvas.classList.remove("dragging")
    }
  }

  handleKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return
    const view = this.findView(event.target)
    const action = {
      "+": () => this.zoom(1.3), "=": () => this.zoom(1.3), "-": () => this.zoom(1 / 1.3), 0: () => this.showWholeTree(),
      ...(view ? this.getNodeActions(view) : this.getCanvasActions()),
    }[event.key]
    if (!action) return
    event.preventDefault()
    action()
  }

  getCanvasActions() {
    return {
      ArrowLeft: () => this.pan(60, 0), ArrowRight: () => this.pan(-60, 0),
      ArrowUp: () => this.pan(0, 60), ArrowDown: () => this.pan(0, -60),
    }
  }

  getNodeActions(view) {
    const views = [...this.viewByPath.values()]  // in breadth-first order
    const level = views.filter(other => other.node.position[1] === view.node.position[1])
    return {
      ArrowLeft: () => this.focusNode(level[level.indexOf(view) - 1]),
      ArrowRight: () => this.focusNode(level[level.indexOf(view) + 1]),
      ArrowUp: () => this.focusNode(this.viewByPath.get(getParentPath(view.node.path))),
      ArrowDown: () => this.focusNode(views.find(other => getParentPath(other.node.path) === view.node.path)),
      Enter: () => this.selectNode(view),
      " ": () => this.pressButton(view),
    }
  }
}
