import { bundle } from '../../scripts/bundle.mjs';
import { generate } from '../../scripts/generate.mjs';

generate();
await bundle({ 'bench-reads': 'bench/reads/main.ts' });
await import('../../dist/bench-reads.mjs');
