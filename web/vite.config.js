import react from "@vitejs/plugin-react";
import { fileURLToPath, URL } from "node:url";
import { defineConfig } from "vite";

const noMaps = new URL("src/charts/no-maps.css", import.meta.url);

export default defineConfig({
  plugins: [react()],
  // Plotly's sources expect Node's name for the global object.
  define: { global: "globalThis" },
  resolve: {
    alias: { "maplibre-gl/dist/maplibre-gl.css": fileURLToPath(noMaps) },
  },
  // Plotly alone is over the default limit, and is loaded only by pages that draw a chart.
  build: { chunkSizeWarningLimit: 1200 },
  server: { proxy: { "/api": process.env.RINGBENCH_SERVER ?? "http://127.0.0.1:8000" } },
});
