import { defineConfig } from 'vitest/config';

// A config of its own, and a file name that no other config matches, so that only `npm run test:live` can post.
export default defineConfig({
  test: { include: ['test/live/*.live.ts'], reporters: ['verbose'], testTimeout: 180_000 },
});
