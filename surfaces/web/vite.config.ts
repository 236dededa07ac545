import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  plugins: [react()],
  // Vite follows NODE_ENV, and a test run or a shell may have set it: the pane is always React's production build.
  define: { 'process.env.NODE_ENV': '"production"' },
  oxc: { jsx: { development: false } },
  // The content security policy allows no data: URL.
  build: { assetsInlineLimit: 0, license: { fileName: 'licenses.md' } },
});
