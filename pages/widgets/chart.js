const CONFIG = { displayModeBar: false, showTips: false };

function loadLibrary(name) {
  return (window.plotlyLoaded ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: name, onload: resolve });
    script.onerror = () => {
      window.plotlyLoaded = null; // the next chart tries again
      reject(new Error("The chart library could not be loaded. Reload the page."));
    };
    document.head.append(script);
  }));
}

// The page's theme, as defaults that a figure's own layout overrides.
function createTemplate(element) {
  const style = getComputedStyle(element);
  const [text, background, line, family] = ["text-color", "background-color", "border-color-light", "font"].map(
    (name) => style.getPropertyValue(`--st-${name}`).trim(),
  );
  const title = { font: { size: 15 } };
  const axis = { gridcolor: line, zerolinecolor: line, linecolor: line, tickcolor: line, title };
  return {
    layout: {
      font: { color: text, family },
      paper_bgcolor: background,
      plot_bgcolor: background,
      legend: { bgcolor: "rgba(0,0,0,0)" },
      hoverlabel: { bgcolor: background, bordercolor: line, font: { color: text, family } },
      xaxis: { ...axis, showgrid: false, zeroline: false },
      yaxis: { ...axis, ticklabelstandoff: 4 },
    },
  };
}

export default async function ({ data, parentElement, setTriggerValue }) {
  const isNew = !parentElement.plot;
  const plot = (parentElement.plot ??= parentElement.appendChild(document.createElement("div")));
  Object.assign(plot, { role: "img", ariaLabel: data.alt, newestData: data });
  plot.classList.add("gm-chart");
  await loadLibrary(data.library);
  await new Promise((resolve) => setTimeout(resolve)); // a drag's next request goes first, to overlap the drawing

  const draw = () => {
    if (!plot.clientWidth) return; // hidden; it is drawn once it has a width
    const figure = JSON.parse(plot.newestData.figure);
    const layout = { ...figure.layout, width: plot.clientWidth, template: createTemplate(plot) };
    plot.drawnWidth = layout.width;
    Plotly.react(plot, figure.data, layout, CONFIG);
    if (plot.isListening || !plot.newestData.isSelectable) return;
    plot.isListening = true;
    plot.on("plotly_selected", (event) => event?.range && setTriggerValue("selection", event.range));
  };
  if (isNew) {
    plot.observer = new ResizeObserver(() => plot.clientWidth !== plot.drawnWidth && draw());
    plot.observer.observe(plot);
  }
  if (plot.newestData === data) draw();
  return () => {
    plot.observer?.disconnect();
    Plotly.purge(plot);
  };
}
