#!/usr/bin/env node
// React, Next and Better Auth read these as they load, so they are set before anything is imported.
process.env.NODE_ENV = process.env.TALLYGATE_DEV ? 'development' : 'production';
process.env.NEXT_TELEMETRY_DISABLED = '1';

await import('../dist/tallygate.mjs');
