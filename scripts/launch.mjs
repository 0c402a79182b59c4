// Runs the `tallygate` command in a checkout, after whatever set-up it still needs. The command runs in this very
// process, so signals reach it directly.
import { stopWithNpm } from './stop-with-npm.mjs';
import { prepare } from './prepare.mjs';

stopWithNpm();
await prepare({ pages: ['start', 'demo'].includes(process.argv[2]) && !process.argv.includes('--help') });
await import('../bin/tallygate.mjs');
