import { defineConfig } from '@playwright/test';
import base from '../../playwright.config';

/** The installed package is tried apart from the other specs, because installing it takes a while and a registry. */
export default defineConfig({
  ...base,
  testDir: '.',
  testMatch: 'installed.ts',
  outputDir: '../../test-results/package',
  globalSetup: undefined,
  timeout: 1_200_000,
});
