import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  server: { port: 1420, strictPort: true },
  // The content security policy allows no data: URLs.
  build: { assetsInlineLimit: 0 },
});
