import { parseConfig, publicUrl, readEnvironment, setConfig } from '@/lib/process/config';
import { nextPages } from './server/pages';
import { startServer } from './server/server';

setConfig(parseConfig(readEnvironment()));
const server = await startServer((httpServer) => nextPages(httpServer, process.argv.includes('--dev')));
console.log(`Tallygate is running at ${publicUrl()}`);
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void server.stop().then(() => process.exit()));
