import { defineConfig } from "vite";

const server = process.env.ESPALIER_URL ?? "http://127.0.0.1:7357";

export default defineConfig({
  build: {
    target: "es2023",
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    // The Content-Security-Policy admits no inlined asset.
    assetsInlineLimit: 0,
    // "use client" in a library means nothing without server components.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  server: { proxy: { "/api": { target: server, changeOrigin: true, headers: { origin: server } } } },
});
