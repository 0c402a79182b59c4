import { Prisma } from './generated/client';
import { query } from './store';

/** The store's time in Unix milliseconds. The meter goes by it, so whatever the meter compares with must too. */
export async function storeTime(): Promise<number> {
  const [{ now }] = (await query(Prisma.sql`SELECT floor(date_part('epoch', clock_timestamp()) * 1000) AS now`)) as [
    { now: number },
  ];
  return now;
}
