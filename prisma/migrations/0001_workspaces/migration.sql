CREATE TABLE "revision" (
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    CONSTRAINT "revision_pkey" PRIMARY KEY ("name")
);

CREATE TABLE "lease" (
    "name" TEXT NOT NULL,
    "holder" TEXT NOT NULL,
    "until" TIMESTAMP(3) NOT NULL,
    CONSTRAINT "lease_pkey" PRIMARY KEY ("name")
);

CREATE TABLE "setting" (
    "name" TEXT NOT NULL,
    "value" JSONB NOT NULL,
    CONSTRAINT "setting_pkey" PRIMARY KEY ("name")
);

CREATE TABLE "plan" (
    "slug" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "limits" JSONB NOT NULL,
    "reset_format" TEXT NOT NULL,
    "listed" BOOLEAN NOT NULL DEFAULT true,
    "created_at" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT "plan_pkey" PRIMARY KEY ("slug")
);

CREATE TABLE "workspace" (
    "id" TEXT NOT NULL,
    "ref" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "external_id" TEXT,
    "plan_slug" TEXT NOT NULL,
    "overrides" JSONB NOT NULL DEFAULT '[]',
    "suspended" BOOLEAN NOT NULL DEFAULT false,
    "observe_only" BOOLEAN NOT NULL DEFAULT false,
    "created_at" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT "workspace_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "boost" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "window" TEXT NOT NULL,
    "amount" DOUBLE PRECISION NOT NULL,
    "reason" TEXT NOT NULL,
    "created_at" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "ends_at" TIMESTAMP(3) NOT NULL,
    CONSTRAINT "boost_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "api_key" (
    "id" TEXT NOT NULL,
    "ref" SERIAL NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "mode" TEXT NOT NULL,
    "scopes" TEXT[],
    "daily_limit" DOUBLE PRECISION,
    "expires_at" TIMESTAMP(3),
    "allowed_ips" TEXT[],
    "reset_format" TEXT NOT NULL,
    "created_at" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "shares_row" BOOLEAN,
    "revoked_at" TIMESTAMP(3),
    CONSTRAINT "api_key_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "key_secret" (
    "ref" SERIAL NOT NULL,
    "hash" TEXT NOT NULL,
    "hint" TEXT NOT NULL,
    "key_id" TEXT NOT NULL,
    "created_at" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "ends_at" TIMESTAMP(3),
    CONSTRAINT "key_secret_pkey" PRIMARY KEY ("ref")
);

CREATE TABLE "audit_entry" (
    "id" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "workspace_id" TEXT,
    "actor_kind" TEXT NOT NULL,
    "actor_name" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "target" TEXT,
    "summary" TEXT NOT NULL,
    "detail" JSONB NOT NULL DEFAULT '{}',
    CONSTRAINT "audit_entry_pkey" PRIMARY KEY ("id")
);

CREATE UNIQUE INDEX "workspace_ref_key" ON "workspace"("ref");
CREATE UNIQUE INDEX "workspace_external_id_key" ON "workspace"("external_id");
CREATE INDEX "workspace_plan_slug_idx" ON "workspace"("plan_slug");
CREATE INDEX "boost_workspace_id_ends_at_idx" ON "boost"("workspace_id", "ends_at");
CREATE UNIQUE INDEX "api_key_ref_key" ON "api_key"("ref");
CREATE INDEX "api_key_workspace_id_idx" ON "api_key"("workspace_id");
CREATE UNIQUE INDEX "key_secret_hash_key" ON "key_secret"("hash");
CREATE INDEX "key_secret_key_id_idx" ON "key_secret"("key_id");
CREATE INDEX "audit_entry_workspace_id_id_idx" ON "audit_entry"("workspace_id", "id");
CREATE INDEX "audit_entry_target_idx" ON "audit_entry"("target");
ALTER TABLE "workspace" ADD CONSTRAINT "workspace_plan_slug_fkey" FOREIGN KEY ("plan_slug") REFERENCES "plan"("slug") ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE "boost" ADD CONSTRAINT "boost_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspace"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "api_key" ADD CONSTRAINT "api_key_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspace"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "key_secret" ADD CONSTRAINT "key_secret_key_id_fkey" FOREIGN KEY ("key_id") REFERENCES "api_key"("id") ON DELETE CASCADE ON UPDATE CASCADE;

INSERT INTO plan (slug, name, reset_format, limits, created_at)
SELECT slug, name, reset_format, limits::jsonb, (now() AT TIME ZONE 'UTC') - (6 - place) * interval '1 millisecond'
FROM (VALUES
  (1, 'free-beta', 'Free Beta', 'iso', '[
    {"scope": "workspace", "window": "utc_day", "limit": 3000},
    {"scope": "workspace", "window": "utc_month", "limit": 90000}]'),
  (2, 'starter', 'Starter', 'unix', '[
    {"scope": "workspace", "window": "utc_month", "limit": 10000},
    {"scope": "workspace", "window": "sliding", "seconds": 60, "limit": 10}]'),
  (3, 'pro', 'Pro', 'unix', '[
    {"scope": "workspace", "window": "utc_month", "limit": 100000},
    {"scope": "workspace", "window": "sliding", "seconds": 60, "limit": 1000}]'),
  (4, 'enterprise', 'Enterprise', 'unix', '[
    {"scope": "workspace", "window": "utc_month", "limit": 1000000},
    {"scope": "workspace", "window": "sliding", "seconds": 60, "limit": 1000}]'),
  (5, 'legacy', 'Legacy', 'iso', '[
    {"scope": "api_key", "window": "utc_day", "limit": 3000},
    {"scope": "workspace", "window": "utc_day", "limit": 30000}]')
) AS plans (place, slug, name, reset_format, limits);
