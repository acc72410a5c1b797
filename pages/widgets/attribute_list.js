const MIN_FILTERED_COUNT = 13; // of attributes, from which the filter is shown
const MAX_LISTED_COUNT = 2000; // the filter and the buttons also reach the others
const REPLY_TIMEOUT_MS = 5000;

const createElement = (name, properties = {}, ...children) => {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
};

/** Return a predicate on (name, number) for `text`: Weka's ranges, such as "1,4-last", or part of a name. */
function parseFilter(text, count) {
  const query = text.trim().toLowerCase();
  if (!/^(\d+|first(?=\s*[-,]))(\s*[-,]\s*(\d+|last))*[-,]?$/.test(query))
    return (name) => name.toLowerCase().includes(query);
  const parseBound = (bound) => ({ first: 1, last: count, "": count })[bound.trim()] ?? Number(bound);
  const ranges = query.split(",").filter(Boolean).map((range) => range.split("-").map(parseBound));
  return (_, number) => ranges.some((bounds) => bounds[0] <= number && number <= bounds.at(-1));
}

class AttributeList {
  #data = null;
  #leftOut = new Set();
  #matches = []; // the indices that pass the filter
  #pendingRequest = null; // until the server echoes it, the server's selection is out of date
  #timeout = null;
  #count = createElement("span");
  #list = createElement("div", { className: "list", role: "group", ariaLabel: "Attributes in use" });
  #filter = createElement("input", { type: "search", placeholder: "Name, or 1,4-7", ariaLabel: "Filter attributes" });

  constructor(parent) {
    const actions = { All: () => true, None: () => false, Invert: (index) => this.#leftOut.has(index) };
    const buttons = Object.entries(actions).map(([label, isUsed]) =>
      createElement("button", { onclick: () => this.#select(this.#matches, isUsed) }, label),
    );
    const toolbar = createElement("div", { className: "toolbar" }, this.#filter, ...buttons);
    parent.append(createElement("div", { className: "attributes" }, this.#count, toolbar, this.#list));
    this.#filter.oninput = () => this.#renderRows();
    this.#list.onchange = ({ target }) => this.#select([Number(target.value)], () => target.checked);
  }

  update(data, send) {
    const isNewTable = data.table !== this.#data?.table;
    const needsRows = isNewTable || data.target !== this.#data.target;
    this.#data = data;
    this.send = send;
    if (needsRows || data.request === this.#pendingRequest) this.#pendingRequest = null;
    if (!this.#pendingRequest) this.#leftOut = new Set(data.leftOut);
    if (isNewTable) this.#filter.value = "";
    this.#filter.hidden = data.names.length < MIN_FILTERED_COUNT;
    if (needsRows) this.#renderRows();
    else this.#renderSelection();
  }

  #select(indices, isUsed) {
    for (const index of indices.filter((index) => index !== this.#data.target))
      this.#leftOut[isUsed(index) ? "delete" : "add"](index);
    this.#renderSelection();
    this.#pendingRequest = String(Math.random());
    this.send({ request: this.#pendingRequest, table: this.#data.table, leftOut: [...this.#leftOut] });
    clearTimeout(this.#timeout);
    this.#timeout = setTimeout(() => {
      this.#pendingRequest = null;
      this.update(this.#data, this.send);
    }, REPLY_TIMEOUT_MS);
  }

  #renderRows() {
    const { names, target } = this.#data;
    const isMatch = parseFilter(this.#filter.value, names.length);
    this.#matches = [...names.keys()].filter((index) => isMatch(names[index], index + 1));
    const rows = this.#matches.slice(0, MAX_LISTED_COUNT).map((index) =>
      createElement(
        "label",
        { title: names[index] },
        createElement("input", { type: "checkbox", value: index, disabled: index === target }),
        createElement("span", { className: "number" }, index + 1),
        createElement("span", { className: "name" }, names[index]),
        index === target ? createElement("small", {}, "target") : "",
      ),
    );
    const unlistedCount = this.#matches.length - rows.length;
    if (unlistedCount) rows.push(createElement("small", {}, `${unlistedCount.toLocaleString("en")} more: use the filter.`));
    if (!rows.length) rows.push(createElement("small", {}, "No attribute matches."));
    this.#list.style.setProperty("--digits", String(names.length).length);
    this.#list.replaceChildren(...rows);
    this.#renderSelection();
  }

  #renderSelection() {
    for (const box of this.#list.querySelectorAll("input")) box.checked = !this.#leftOut.has(Number(box.value));
    const total = this.#data.names.length - (this.#data.target === null ? 0 : 1);
    const [usedText, totalText] = [total - this.#leftOut.size, total].map((count) => count.toLocaleString("en"));
    this.#count.textContent = `Attributes in use: ${usedText} of ${totalText}`;
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  parentElement.attributeList ??= new AttributeList(parentElement);
  parentElement.attributeList.update(data, (selection) => setTriggerValue("selection", selection));
}
