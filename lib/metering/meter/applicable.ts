import type { Caller } from '@/lib/metering/limits/caller';
import { type Counter, counterOf } from '@/lib/metering/limits/counter';
import { applied, type AppliedLimit, type ReadSlots } from '@/lib/metering/limits/decide';
import type { Limit, LimitSource } from '@/lib/metering/limits/limit';
import { dependsOnUse, subscriptionCounters } from '@/lib/metering/limits/subscription';
import { limitsAt, steadySpan } from '@/lib/metering/limits/terms';
import { clientOf } from '@/lib/platform/net/address';
import { type Settings, settings } from '@/lib/platform/settings/settings';

/** The limits that a request must fit, and the counters to which its cost goes. */
export interface Applicable {
  limits: readonly AppliedLimit[];
  /** Empty when it spends no quota. */
  counters: readonly Counter[];
  /** The limits at a later moment, when an override or boost may have ended. */
  limitsAt?: (time: number, read: ReadSlots) => readonly AppliedLimit[];
}

/** A limit that belongs to no plan, and only protects the service. */
function guard(source: LimitSource, scope: Limit['scope'], row: string, rate: Settings['keyless_rate']): AppliedLimit {
  const counter: Counter = { row, name: `s${rate.seconds}`, window: 'sliding', span: rate.seconds };
  return applied({ scope, window: 'sliding', ...rate }, source, counter);
}

export function withoutKey(address: string): Applicable {
  return { limits: [guard('keyless', 'client', `c ${clientOf(address)}`, settings().keyless_rate)], counters: [] };
}

export function costZeroLimit({ workspace }: Caller): AppliedLimit {
  return guard('cost_zero', 'workspace', `z${workspace.ref}`, settings().cost_zero_rate);
}

function inSandbox({ workspace: { ref } }: Caller, address: string): Applicable {
  const limits = [
    guard('sandbox', 'client', `t${ref} ${clientOf(address)}`, settings().sandbox_client_rate),
    guard('sandbox', 'workspace', `t${ref}`, settings().sandbox_workspace_rate),
  ];
  return { limits, counters: [] };
}

/** Every limit of a key, whatever scope it is for. */
export function everyLimit(caller: Caller, address: string, now: number, read: ReadSlots): readonly AppliedLimit[] {
  return caller.key.sandbox ? inSandbox(caller, address).limits : limitsAt(caller.workspace, caller.key, now, read);
}

const MAX_SCOPES_REMEMBERED = 64;
const remembered = new WeakMap<Caller, { from: number; until: number; byScope: Map<string | null, Applicable> }>();

/** What applies to a working key's request for an operation with this scope. */
export function applicable(
  caller: Caller,
  address: string,
  scope: string | null,
  now: number,
  read: ReadSlots,
): Applicable {
  if (caller.key.sandbox) return inSandbox(caller, address);
  if (dependsOnUse(caller.workspace, now)) return live(caller, scope, now, true, read);
  let known = remembered.get(caller);
  if (!known || now < known.from || now >= known.until || known.byScope.size > MAX_SCOPES_REMEMBERED) {
    // Spreading would give each caller's entry a shape of its own.
    const { from, until } = steadySpan(caller.workspace, now);
    remembered.set(caller, (known = { from, until, byScope: new Map() }));
  }
  let found = known.byScope.get(scope);
  if (!found) known.byScope.set(scope, (found = live(caller, scope, now, known.until < Infinity, read)));
  return found;
}

function live(
  { workspace, key }: Caller,
  scope: string | null,
  now: number,
  willChange: boolean,
  read: ReadSlots,
): Applicable {
  const at = (time: number, slotsOf: ReadSlots): AppliedLimit[] =>
    limitsAt(workspace, key, time, slotsOf).filter(({ for_scope }) => for_scope === undefined || for_scope === scope);
  const limits = at(now, read);
  // Days and months count whether or not a limit names them, so that a new limit starts from what was used.
  const always = (['utc_day', 'utc_month'] as const).flatMap((window) => [
    counterOf({ window }, workspace, null),
    counterOf({ window }, workspace, key),
    ...(scope === null ? [] : [counterOf({ window, for_scope: scope }, workspace, null)]),
  ]);
  const distinct = new Map(
    [...always, ...subscriptionCounters(workspace, now), ...limits.map(({ counter }) => counter)].map((one) => [
      one.row + one.name,
      one,
    ]),
  );
  return { limits, counters: [...distinct.values()], limitsAt: willChange ? at : undefined };
}
