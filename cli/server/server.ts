import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { toNodeHandler } from 'srvx/node';
import { handleAdminRequest } from '@/lib/api/admin/handle';
import { CLIENT_ADDRESS_HEADER, clientAddressReader } from '@/lib/net/client-address';
import { config } from '@/lib/process/config';
import { log } from '@/lib/process/log';
import { secretKey } from '@/lib/process/secret-key';
import '@/lib/settings/settings';
import { startJobs } from '@/lib/store/jobs';
import { watchMirrors } from '@/lib/store/mirror';
import { openStore } from '@/lib/store/open';
import { setStore, store } from '@/lib/store/store';
import { jobs } from './jobs';
import type { PageHandler } from './pages';

export interface RunningServer {
  /** Lets the requests in flight finish, then closes everything. */
  stop(): Promise<void>;
}

/** Opens the configured store and serves everything on one port. */
export async function startServer(pagesFor: (server: Server) => Promise<PageHandler>): Promise<RunningServer> {
  log.level = config().LOG_LEVEL;
  setStore(await openStore(config()));
  secretKey();
  const stopMirrors = await watchMirrors();
  const addressOf = clientAddressReader(config().TRUSTED_PROXIES);
  const admin = toNodeHandler(handleAdminRequest);
  const server = createServer((incoming, outgoing) => {
    incoming.headers[CLIENT_ADDRESS_HEADER] = addressOf(incoming);
    if (incoming.url === '/readyz') return void outgoing.end('ok');
    if (/^\/api\/admin(\/|\?|$)/.test(incoming.url ?? '')) return void admin(incoming, outgoing);
    void pages.then((handle) => handle(incoming, outgoing));
  });
  const pages = once(server.listen(config().PORT, config().HOST), 'listening').then(() => {
    config().PORT = (server.address() as AddressInfo).port;
    return pagesFor(server);
  });
  await pages;
  const stopJobs = startJobs(jobs());
  return {
    async stop() {
      server.close();
      server.closeAllConnections();
      await Promise.all([stopJobs(), stopMirrors()]);
      await store().close();
    },
  };
}
