import { defineConfig } from "vite";

const server = process.env.TAPETE_WEB ?? "http://127.0.0.1:7500";

/** As the real server does, gives the console's page for every path under /console. */
const consolePaths = {
  name: "console-paths",
  configureServer({ middlewares }) {
    middlewares.use((request, _, next) => {
      if (/^\/console([/?]|$)/.test(request.url)) request.url = "/console/index.html";
      next();
    });
  },
};

export default defineConfig({
  build: {
    outDir: "../../libs/tapete_runtime/web/built",
    emptyOutDir: true,
    assetsInlineLimit: 0, // the Content-Security-Policy allows no `data:`
    target: "es2022",
    rolldownOptions: { input: { index: "index.html", console: "console/index.html" } },
  },
  plugins: [consolePaths],
  server: { proxy: { "^/(tapete\\.v1\\.|brand)": { target: server, ws: true } } },
});
