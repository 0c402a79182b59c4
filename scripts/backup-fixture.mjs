// Writes the archive of the current format that the tests of every later release restore.
import { bundle } from './bundle.mjs';
import { prepare } from './prepare.mjs';

await prepare({ pages: false });
await bundle({ 'backup-fixture': 'test/backup/write-fixture.ts' });
await import('../dist/backup-fixture.mjs');
