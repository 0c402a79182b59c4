import { freePort } from '../../test/support/ports';
import { startTallygate } from './tallygate';

/** Starts the server that the specs share, unless `E2E_URL` names one that runs with the tests' admin token. */
export default async function setup() {
  process.env.E2E_SMTP_PORT ??= String(await freePort());
  if (process.env.E2E_URL) return;
  const server = await startTallygate({
    SMTP_URL: `smtp://127.0.0.1:${process.env.E2E_SMTP_PORT}`,
    MAIL_FROM: 'Tallygate <tallygate@example.com>',
  });
  process.env.E2E_URL = server.url();
  return server.stop;
}
