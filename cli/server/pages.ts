import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { config } from '@/lib/process/config';
import { packageFile } from '@/lib/process/package-root';
import { guardPages } from './page-guard';

export type PageHandler = (incoming: IncomingMessage, outgoing: ServerResponse) => Promise<void>;

/** Next.js, which serves everything but `/v1`, the management API and the probes. */
export async function nextPages(httpServer: Server, dev: boolean): Promise<PageHandler> {
  const { default: next } = await import('next');
  const app = next({ dev, dir: packageFile(), httpServer, hostname: config().HOST, port: config().PORT, quiet: !dev });
  await app.prepare();
  return guardPages(app.getRequestHandler(), dev);
}
