import { config } from '@/lib/process/config';
import { log } from '@/lib/process/log';
import { listenForTasks } from './control/listener';
import { nextPages } from './server/pages';
import { startServer } from './server/server';

/** Starts the whole product, which then runs until SIGINT or SIGTERM drains it. */
export async function serve(): Promise<void> {
  const dev = process.env.NODE_ENV === 'development';
  const server = await startServer((httpServer) => nextPages(httpServer, dev));
  const stopTasks = config().DATABASE_URL ? undefined : await listenForTasks(config().DATA_DIR);

  let stopping: Promise<never> | undefined;
  // Ctrl-C under npm arrives twice, from the terminal and from npm, so a second signal does not cut the drain short.
  const stop = (): void => {
    stopping ??= Promise.resolve(stopTasks?.())
      .then(() => server.stop())
      .then(
        () => process.exit(0),
        (err: unknown) => {
          log.error({ err }, 'The server did not stop cleanly.');
          process.exit(1);
        },
      );
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
  if (dev) process.on('disconnect', stop);
}
