// The class and tool buttons. This component also carries the points to the server and back.
export default function ({ parentElement, data }) {
  const toolbar = parentElement.querySelector(".toolbar");
  const classGroup = toolbar.querySelector(".classes");
  for (const [label, { name, colour }] of data.classes.entries()) {
    const button = classGroup.children[label] ?? classGroup.appendChild(document.createElement("button"));
    button.dataset.label = label;
    button.title = `${name} (${label + 1})`;
    button.style.setProperty("--colour", colour);
    if (button.textContent !== name) button.textContent = name;
  }
  toolbar.onclick = ({ target }) => {
    if (target.dataset.tool) painter.update({ tool: target.dataset.tool });
    if (target.dataset.label) painter.update({ tool: "paint", label: Number(target.dataset.label) });
    if (target.matches(".clear")) painter.clear();
  };

  toolbar.unsubscribe?.();
  toolbar.unsubscribe = painter.subscribe(() => {
    for (const button of toolbar.querySelectorAll(".group button")) {
      const { tool, label } = button.dataset;
      button.ariaPressed = tool ? tool === painter.tool : Number(label) === painter.label;
    }
    const status = toolbar.querySelector(".status");
    const text = painter.isFull ? `The limit is ${data.maxPoints.toLocaleString("en")} points.` : "";
    if (status.textContent !== text) status.textContent = text;
  });
  painter.receive(data, toolbar);
  return toolbar.unsubscribe;
}
