import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { capacityOf, InFlight } from '@/lib/gateway/serving/in-flight';
import { Meter } from '@/lib/metering/meter/meter';
import { keepingNoKeys } from '@/lib/customers/free-text/write-filter';
import { startShipping } from '@/lib/log/shipping/start';
import { config } from '@/lib/platform/process/config';
import { restForeignStorages } from '@/lib/platform/process/context';
import { log } from '@/lib/platform/process/log';
import { secretKey } from '@/lib/platform/process/secret-key';
import { startJobs } from '@/lib/platform/database/jobs';
import { watchMirrors } from '@/lib/platform/database/mirror';
import { openStore } from '@/lib/platform/database/open';
import { keepSteadyClock } from '@/lib/platform/database/steady-clock';
import { setStore, store } from '@/lib/platform/database/store';
import { storeUpstreamCalls } from '@/lib/gateway/upstreams/health';
import { dispatch } from './dispatch';
import { drainableServer } from './drain';
import { jobs } from './jobs';
import { installModules } from './modules';
import { openFilesLimit } from './open-files';
import type { PageHandler } from './page-guard';
import { tuneMemory } from './tune-memory';

/** Longer than load balancers keep an idle connection (Google Cloud's: 600 s), so none reuses one that we are closing. */
const KEEP_ALIVE_MS = 620_000;
const BACKLOG = 4096;
const POSTGRES_CLOSE_MS = 3000;

export interface RunningServer {
  /** Lets the requests in flight finish and commits their records, then closes everything. */
  stop(): Promise<void>;
}

/** Opens the configured store and serves everything on one port. */
export async function startServer(pagesFor: (server: Server) => Promise<PageHandler>): Promise<RunningServer> {
  tuneMemory();
  restForeignStorages();
  installModules();
  log.level = config().LOG_LEVEL;
  setStore(keepingNoKeys(await openStore(config())));
  secretKey();
  const stopShipping = await startShipping();
  const stopMirrors = await watchMirrors();
  const stopClock = await keepSteadyClock();
  const meter = new Meter(store());
  const capacity = capacityOf(openFilesLimit());
  const inFlight = new InFlight(capacity.calls);

  const { server, drain } = drainableServer(KEEP_ALIVE_MS);
  server.maxConnections = capacity.connections;
  const pages = once(server, 'listening').then(() => {
    config().PORT = (server.address() as AddressInfo).port;
    return pagesFor(server);
  });
  const serve = dispatch(meter, inFlight, pages);
  // Left alone, Node would answer an unknown `Expect` itself, with no request ID and no record.
  server
    .on('request', serve)
    .on('checkExpectation', serve)
    .listen({ port: config().PORT, host: config().HOST, backlog: BACKLOG });
  await Promise.all([pages, meter.ready()]);
  const stopJobs = startJobs(jobs(meter));

  return {
    async stop() {
      const jobsStopped = stopJobs();
      await drain(() => (inFlight.interrupted = true));
      await meter.stop();
      const closed = Promise.all([
        jobsStopped.then(stopShipping),
        storeUpstreamCalls(),
        stopMirrors(),
        stopClock(),
      ]).then(() => store().close());
      // A frozen PostgreSQL would never let go, and nothing is lost by leaving it.
      await (store().kind === 'embedded'
        ? closed
        : Promise.race([closed, sleep(POSTGRES_CLOSE_MS, undefined, { ref: false })]));
    },
  };
}
