import { describe, expect, it, onTestFinished } from 'vitest';
import { startInstance } from '../support/instance';
import { LATEST, publishDraw, used } from '../support/metering';
import { hasPgBouncer, startPgBouncer } from '../support/pgbouncer';
import { hasPostgres, sql, startPostgres } from '../support/postgres';
import { eventually } from '../support/programs';
import { blankStore } from '../support/stores';

/** Long enough for five of the meter's four-second attempts. */
const STALL_MS = 22_000;
/** More than the jobs can hold while they wait too, so that each of the meter's attempts reaches the database. */
const SESSIONS = 20;

const WAITING = `
  SELECT left(query, 60) AS query FROM pg_stat_activity
  WHERE wait_event_type IN ('Lock', 'IPC') AND query ~ 'ledger_' AND query_start < now() - interval '6 s'`;

describe.runIf(hasPostgres && hasPgBouncer)('a synchronous standby that stalls', { timeout: 180_000 }, () => {
  it.each(['directly', 'through PgBouncer'])('piles up no sessions and charges nothing, %s', async (route) => {
    const postgres = await startPostgres();
    onTestFinished(postgres.remove);
    const bouncer = route === 'directly' ? undefined : await startPgBouncer(postgres.url, SESSIONS);
    onTestFinished(() => bouncer?.stop());
    const api = await startInstance({ ...(await blankStore('postgres')), DATABASE_URL: (bouncer ?? postgres).url });
    onTestFinished(async () => void (await api.stop('SIGKILL')));
    async function waitFor(standby: string) {
      await sql(postgres.url, `ALTER SYSTEM SET synchronous_standby_names = '${standby}'`);
      await sql(postgres.url, 'SELECT pg_reload_conf(), pg_sleep(1)');
    }
    await publishDraw(api);
    const { secret } = await api.customer();
    await api.call(LATEST, secret);

    await waitFor('absent');
    for (const until = Date.now() + STALL_MS; Date.now() < until;)
      expect((await api.call(LATEST, secret)).status).toBe(503);
    // Nothing can end the one commit that waits for the standby.
    expect(await sql(postgres.url, WAITING)).toHaveLength(1);

    await waitFor('');
    await eventually(async () => expect(await used(api, secret)).toBe(1));
  });
});
