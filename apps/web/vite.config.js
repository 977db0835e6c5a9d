import { defineConfig } from "vite";

const server = process.env.TAPETE_WEB ?? "http://127.0.0.1:7500";

export default defineConfig({
  build: {
    outDir: "../../libs/tapete_runtime/web/built",
    emptyOutDir: true,
    assetsInlineLimit: 0, // the Content-Security-Policy allows no `data:`
    target: "es2022",
  },
  server: { proxy: { "^/(tapete\\.v1\\.|brand)": { target: server, ws: true } } },
});
