import { isIPv6 } from 'node:net';
import { resolve } from 'node:path';
import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import { readEnvFile } from './env-file';
import { slot } from './shared';

const secret = z.string().min(32, 'must be 32 characters or more');
const OIDC = ['OIDC_ISSUER', 'OIDC_CLIENT_ID', 'OIDC_CLIENT_SECRET'] as const;
const PORT_RULE = 'must be a whole number from 0 to 65535';

const environment = z
  .object({
    PORT: z.string().regex(/^\d+$/, PORT_RULE).transform(Number).pipe(z.number().max(65535, PORT_RULE)).default(3000),
    HOST: z.union([z.ipv6(), z.hostname()], 'must be an IP address or a host name').default('127.0.0.1'),
    PUBLIC_URL: z
      .url({ protocol: /^https?$/, error: 'must be an http:// or https:// URL', abort: true })
      .refine((url) => new URL(url).href === `${new URL(url).origin}/`, 'must have no path, query or password')
      .transform((url) => new URL(url).origin)
      .optional(),
    DATA_DIR: z.string().default('./data'),
    DATABASE_URL: z
      .string()
      .regex(/^postgres(ql)?:\/\//, 'must be a postgres:// URL')
      .optional(),
    CLICKHOUSE_URL: z
      .url({
        protocol: /^https?$/,
        error: 'must be a URL such as http://user:password@host:8123/database',
        abort: true,
      })
      .refine(
        (url) => /^\/[\w-]*$/.test(new URL(url).pathname + new URL(url).search + new URL(url).hash),
        'must end with the name of a database',
      )
      .refine((url) => !/%(?![\da-f]{2})/i.test(url), 'must have a % in its password written as %25')
      .optional(),
    CLICKHOUSE_CLUSTER: z
      .string()
      .regex(/^[\w-]+$/, 'must be the name of a cluster')
      .optional(),
    SECRET_KEY: secret.optional(),
    BACKUP_SECRET_KEY: secret.optional(),
    ADMIN_TOKEN: secret.optional(),
    TRUSTED_PROXIES: z
      .string()
      .transform((list) =>
        list
          .split(',')
          .map((entry) => entry.trim())
          .filter(Boolean),
      )
      .pipe(
        z.array(
          z.union(
            [z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()],
            'must list IP addresses or CIDR ranges, separated by commas',
          ),
        ),
      )
      .refine((list) => list.every((entry) => ipaddr.isValid(entry) || ipaddr.isValidCIDR(entry)))
      .default([]),
    SMTP_URL: z.url({ protocol: /^smtps?$/, error: 'must be an smtp:// or smtps:// URL' }).optional(),
    MAIL_FROM: z
      .string()
      .regex(/^[^\r\n]+@[^\r\n]+$/, 'must be an e-mail address')
      .optional(),
    OIDC_ISSUER: z
      .url({ protocol: /^https?$/, error: 'must be an https:// URL', abort: true })
      .regex(
        /^(https:|http:\/\/(localhost|127(\.\d+){3}|\[::1\])(:\d+)?(\/|$))/i,
        'must be an https:// URL, except on loopback',
      )
      .optional(),
    OIDC_CLIENT_ID: z.string().optional(),
    OIDC_CLIENT_SECRET: z.string().optional(),
    STRIPE_SECRET_KEY: z
      .string()
      .regex(/^[rs]k_\S+$/, 'must be a secret or restricted key, which starts with sk_ or rk_')
      .optional(),
    STRIPE_WEBHOOK_SECRET: z.string().optional(),
    STRIPE_API_URL: z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// URL' }).optional(),
    LOG_LEVEL: z
      .enum(['debug', 'info', 'warn', 'error', 'silent'], 'must be debug, info, warn, error or silent')
      .default('info'),
  })
  .refine((env) => !env.DATABASE_URL || env.SECRET_KEY, {
    path: ['SECRET_KEY'],
    error: 'is required with DATABASE_URL, the same on every instance',
  })
  .refine((env) => !env.CLICKHOUSE_CLUSTER || env.CLICKHOUSE_URL, {
    path: ['CLICKHOUSE_URL'],
    error: 'is required with CLICKHOUSE_CLUSTER',
  })
  .superRefine((env, context) => {
    const missing = OIDC.filter((name) => !env[name]);
    for (const name of missing.length < OIDC.length ? missing : [])
      context.addIssue({ code: 'custom', path: [name], message: 'is required with the other OIDC_ settings' });
  })
  .refine((env) => !env.SMTP_URL || env.MAIL_FROM, { path: ['MAIL_FROM'], error: 'is required with SMTP_URL' });

export type Config = z.output<typeof environment>;

/** The process's environment over `.env` in the working folder. */
export function readEnvironment(): Record<string, string | undefined> {
  return { ...readEnvFile('.env', Object.keys(environment.shape)), ...process.env };
}

/** An empty value counts as unset. The error names each bad setting and never repeats a value. */
export function parseConfig(values: Record<string, string | undefined>): Config {
  const result = environment.safeParse(Object.fromEntries(Object.entries(values).filter(([, value]) => value)));
  if (!result.success)
    throw new Error(result.error.issues.map((issue) => `${String(issue.path[0])} ${issue.message}.`).join('\n'));
  return { ...result.data, DATA_DIR: resolve(result.data.DATA_DIR) };
}

const current = slot<Config>('configuration');
export const config = current.get;
export const setConfig = current.set;

let listening = { HOST: '', PORT: -1, origin: '' };

/** The base of the links that we hand out, with no trailing slash. */
export function publicUrl(): string {
  const { PUBLIC_URL, HOST, PORT } = config();
  if (PUBLIC_URL) return PUBLIC_URL;
  // Every forwarded call asks, and parsing a URL is slow beside the rest.
  if (listening.HOST !== HOST || listening.PORT !== PORT) {
    const host = HOST === '0.0.0.0' || HOST === '::' ? 'localhost' : isIPv6(HOST) ? `[${HOST}]` : HOST;
    listening = { HOST, PORT, origin: new URL(`http://${host}:${PORT}`).origin };
  }
  return listening.origin;
}
