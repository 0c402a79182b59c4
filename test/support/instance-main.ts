import { startServer } from '@/cli/server/server';
import { config, parseConfig, setConfig } from '@/lib/process/config';
import { noPages } from './no-pages';

setConfig(parseConfig(process.env));
const server = await startServer(noPages);
process.once('SIGTERM', () => void server.stop().then(() => process.exit()));
process.send?.(config().PORT);
