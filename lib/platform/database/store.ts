import type { Pool, PoolClient } from 'pg';
import { Context } from '@/lib/platform/process/context';
import { shared, slot } from '@/lib/platform/process/shared';
import { readInTurn } from '@/lib/platform/process/time-share';
import type { Prisma, PrismaClient } from './generated/client';

export type MeterPool = Pick<Pool, 'query'> & { connect(): Promise<PoolClient> };

export interface Connections {
  kind: 'embedded' | 'postgres';
  /** The schema that holds our tables. */
  schema: string;
  /** The pool under Prisma. When embedded it has one connection, which the meter shares: hold it only briefly. */
  pool: Pool;
  /** The meter's own connection, or its place at the front of the queue for that one. */
  meterPool: MeterPool;
  close(): Promise<void>;
}

export interface Store extends Connections {
  prisma: PrismaClient;
}

const current = slot<Store>('store');
export const store = current.get;
export const setStore = current.set;

interface OpenTransaction {
  client: Prisma.TransactionClient;
  afterCommit: Set<() => Promise<void>>;
}

const transactions = shared('transactions', () => new Context<OpenTransaction>());

/** Inside `transaction` this is that transaction's client: the outer one would wait for ever on the embedded store. */
export function db(): Prisma.TransactionClient {
  return transactions.current?.client ?? store().prisma;
}

/** Everything that `work` does through `db`, `query` and `execute` commits together. A nested call joins the outer one. */
export async function transaction<T>(work: () => Promise<T>): Promise<T> {
  if (transactions.current) return work();
  const afterCommit = new Set<() => Promise<void>>();
  const result = await store().prisma.$transaction((client) => transactions.run({ client, afterCommit }, work));
  for (const step of afterCommit) await step();
  return result;
}

/** Runs `step` once the open transaction has committed, and before `transaction` returns. */
export function afterCommit(step: () => Promise<void>): void {
  const open = transactions.current;
  if (!open) throw new Error('afterCommit needs an open transaction.');
  open.afterCommit.add(step);
}

/** Rows of a statement built with `Prisma.sql`. Cast counts and sums to `float8`, or they arrive as BigInt. */
export function query<Row>(statement: Prisma.Sql): Promise<Row[]> {
  const read = (): Promise<Row[]> => db().$queryRawUnsafe<Row[]>(statement.text, ...statement.values);
  return transactions.current ? read() : readInTurn(read);
}

/** The number of rows that a statement changed. */
export function execute(statement: Prisma.Sql): Promise<number> {
  return db().$executeRawUnsafe(statement.text, ...statement.values);
}
