// Plotly's core draws scatter traces and nothing else, which is all that the dashboard needs.
import Plotly from "plotly.js/lib/core";

export default Plotly;
