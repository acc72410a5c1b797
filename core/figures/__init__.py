"""Results in; Plotly figures, Graphviz graphs and HTML tables out."""
