import { build } from 'esbuild';

/** Bundles our own code of each entry point into `dist/NAME.mjs`. Packages stay in node_modules. */
export async function bundle(entryPoints) {
  await build({
    entryPoints: { 'store-worker': 'lib/store/embedded/worker.ts', ...entryPoints },
    outdir: 'dist',
    outExtension: { '.js': '.mjs' },
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    target: 'node20',
    logLevel: 'warning',
  });
}
