CREATE TABLE "usage_total" (
    "rollup" TEXT COLLATE "C" NOT NULL,
    "starts" TIMESTAMP(3) NOT NULL,
    "workspace_ref" INTEGER NOT NULL,
    "sandbox" BOOLEAN NOT NULL,
    "key_ref" INTEGER,
    "endpoint" TEXT COLLATE "C",
    "status" SMALLINT,
    "error_code" TEXT COLLATE "C",
    "band" SMALLINT,
    "requests" DOUBLE PRECISION NOT NULL,
    "counted" DOUBLE PRECISION NOT NULL,
    "limited" DOUBLE PRECISION NOT NULL,
    "errors" DOUBLE PRECISION NOT NULL,
    "last_at" TIMESTAMP(3) NOT NULL,
    "latencies" DECIMAL NOT NULL
) WITH (fillfactor = 70);

CREATE TABLE "address_total" (
    "starts" TIMESTAMP(3) NOT NULL,
    "workspace_ref" INTEGER NOT NULL,
    "client_ip" INET NOT NULL,
    "sandbox" BOOLEAN NOT NULL,
    "requests" DOUBLE PRECISION NOT NULL,
    "counted" DOUBLE PRECISION NOT NULL,
    "limited" DOUBLE PRECISION NOT NULL,
    "errors" DOUBLE PRECISION NOT NULL,
    "last_at" TIMESTAMP(3) NOT NULL,
    "latencies" DECIMAL NOT NULL,
    CONSTRAINT "address_total_pkey" PRIMARY KEY ("starts", "workspace_ref", "client_ip", "sandbox")
) WITH (fillfactor = 85);

CREATE TABLE "address_rank" (
    "workspace_ref" INTEGER NOT NULL,
    "sandbox" BOOLEAN NOT NULL,
    "client_ip" INET NOT NULL,
    "requests" DOUBLE PRECISION NOT NULL,
    "counted" DOUBLE PRECISION NOT NULL,
    "limited" DOUBLE PRECISION NOT NULL,
    "errors" DOUBLE PRECISION NOT NULL,
    CONSTRAINT "address_rank_pkey" PRIMARY KEY ("workspace_ref", "sandbox", "client_ip")
);

CREATE TABLE "address_rank_edge" (
    "id" INTEGER NOT NULL,
    "starts" TIMESTAMP(3) NOT NULL,
    "workspace_ref" INTEGER NOT NULL,
    "client_ip" INET NOT NULL,
    "sandbox" BOOLEAN NOT NULL,
    CONSTRAINT "address_rank_edge_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "old_secret_use" (
    "workspace_ref" INTEGER NOT NULL,
    "secret_ref" INTEGER NOT NULL,
    "client_ip" INET NOT NULL,
    "requests" DOUBLE PRECISION NOT NULL,
    "last_at" TIMESTAMP(3) NOT NULL,
    CONSTRAINT "old_secret_use_pkey" PRIMARY KEY ("workspace_ref", "secret_ref", "client_ip")
);

CREATE TABLE "frozen_statement" (
    "workspace_id" TEXT NOT NULL,
    "month" TEXT NOT NULL,
    "statement" JSONB NOT NULL,
    CONSTRAINT "frozen_statement_pkey" PRIMARY KEY ("workspace_id", "month")
);

CREATE TABLE "purge" (
    "workspace_ref" INTEGER NOT NULL,
    "deleted_at" TIMESTAMP(3) NOT NULL,
    "due_at" TIMESTAMP(3) NOT NULL,
    CONSTRAINT "purge_pkey" PRIMARY KEY ("workspace_ref")
);

CREATE UNIQUE INDEX "usage_total_key" ON "usage_total"
  ("rollup", "starts", "workspace_ref", "sandbox", "key_ref", "endpoint", "status", "error_code", "band") NULLS NOT DISTINCT;
CREATE INDEX "address_rank_workspace_ref_sandbox_requests_idx" ON "address_rank"("workspace_ref", "sandbox", "requests");
CREATE INDEX "old_secret_use_last_at_idx" ON "old_secret_use"("last_at");
CREATE INDEX "frozen_statement_month_workspace_id_idx" ON "frozen_statement"("month", "workspace_id");

INSERT INTO address_rank_edge VALUES (1, 'epoch', -1, '0.0.0.0/0', false);

-- The Unix millisecond in a record's id.
CREATE FUNCTION record_ms(id uuid) RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN ('x' || encode(substr(uuid_send(id), 1, 6), 'hex'))::bit(48)::bigint;

-- A histogram is one number with twelve digits for each step of latency, so `sum` and `+` merge histograms.
CREATE FUNCTION latency_histogram(bucket smallint, requests bigint) RETURNS numeric LANGUAGE sql IMMUTABLE
RETURN (requests::text || 'e' || (bucket % 256 * 12)::text)::numeric;

-- Moves one chunk of pending totals, from a workspace on, into the rollups. `max_rows` bounds what it reads and
-- `max_groups` what it writes. Losing its commit in a crash loses nothing, so it does not wait for the disk.
CREATE FUNCTION fold_totals(
  from_ref integer, max_rows integer, max_groups integer, OUT folded integer, OUT groups integer, OUT last_ref integer
) LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET work_mem = '32MB'
  SET plan_cache_mode = force_generic_plan SET lock_timeout = '5s' AS $$
DECLARE
  edge address_rank_edge;
BEGIN
  IF NOT EXISTS (SELECT FROM pending_total WHERE workspace_ref >= from_ref) THEN
    folded := 0; groups := 0; RETURN;
  END IF;
  PERFORM set_config('synchronous_commit', 'off', true);
  SELECT * INTO edge FROM address_rank_edge WHERE id = 1 FOR UPDATE;

  WITH taken AS (
    SELECT workspace_ref, date_trunc('hour', at) AS hour, sandbox, key_ref, old_secret_ref, endpoint, status, error_code,
           latency_bucket / 256 AS band, coalesce(client_ip, '0.0.0.0/0') AS client_ip,
           sum(requests)::float8 AS requests, sum(counted::float8) AS counted,
           (status = 429)::integer * sum(requests)::float8 AS limited,
           (status >= 400 AND status <> 429)::integer * sum(requests)::float8 AS errors,
           max(at) AS last_at, sum(latency_histogram(latency_bucket, requests)) AS latencies, array_agg(place) AS places
    FROM (SELECT ctid AS place, * FROM pending_total WHERE workspace_ref >= from_ref ORDER BY workspace_ref LIMIT max_rows) p
    GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9, 10 ORDER BY 1 LIMIT max_groups
  ), removed AS (
    DELETE FROM pending_total WHERE ctid = ANY (ARRAY(SELECT unnest(places) FROM taken))
  ), any_address AS (
    SELECT workspace_ref, hour, sandbox, key_ref, endpoint, status, error_code, band, sum(requests) AS requests,
           sum(counted) AS counted, sum(limited) AS limited, sum(errors) AS errors, max(last_at) AS last_at, sum(latencies) AS latencies
    FROM taken GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
  ), rolled_up AS (
    INSERT INTO usage_total AS t
    SELECT r.rollup, date_trunc(r.grain, hour), CASE WHEN r.everyone THEN -1 ELSE workspace_ref END, sandbox,
           CASE WHEN by_key THEN key_ref END, CASE WHEN by_endpoint THEN endpoint END, CASE WHEN by_status THEN status END,
           CASE WHEN by_status THEN error_code END, CASE WHEN by_band THEN band END,
           sum(requests), sum(counted), sum(limited), sum(errors), max(last_at), sum(latencies)
    FROM any_address, (VALUES
      ('hour',           'hour',  false, false, false, true,  false),
      ('hour',           'hour',  true,  false, false, true,  false),
      ('day',            'day',   false, false, false, true,  true),
      ('day',            'day',   true,  false, false, true,  true),
      ('day_endpoint',   'day',   false, false, true,  false, false),
      ('day_endpoint',   'day',   true,  false, true,  false, false),
      ('day_key',        'day',   false, true,  false, false, false),
      ('day_detail',     'day',   false, true,  true,  true,  false),
      ('month_key',      'month', false, true,  false, false, false),
      ('month_endpoint', 'month', false, false, true,  true,  false)
    ) r (rollup, grain, everyone, by_key, by_endpoint, by_status, by_band)
    GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9
    ON CONFLICT (rollup, starts, workspace_ref, sandbox, key_ref, endpoint, status, error_code, band) DO UPDATE
    SET requests = t.requests + excluded.requests, counted = t.counted + excluded.counted,
        limited = t.limited + excluded.limited, errors = t.errors + excluded.errors,
        last_at = greatest(t.last_at, excluded.last_at), latencies = t.latencies + excluded.latencies
  ), by_address AS (
    INSERT INTO address_total AS t
    SELECT date_trunc('day', hour), workspace_ref, client_ip, sandbox,
           sum(requests), sum(counted), sum(limited), sum(errors), max(last_at), sum(latencies)
    FROM taken GROUP BY 1, 2, 3, 4
    ON CONFLICT (starts, workspace_ref, client_ip, sandbox) DO UPDATE
    SET requests = t.requests + excluded.requests, counted = t.counted + excluded.counted,
        limited = t.limited + excluded.limited, errors = t.errors + excluded.errors,
        last_at = greatest(t.last_at, excluded.last_at), latencies = t.latencies + excluded.latencies
  ), ranked AS (
    INSERT INTO address_rank AS t
    SELECT workspace_ref, sandbox, client_ip, sum(requests), sum(counted), sum(limited), sum(errors)
    FROM taken
    WHERE (date_trunc('day', hour), workspace_ref, client_ip, sandbox) > (edge.starts, edge.workspace_ref, edge.client_ip, edge.sandbox)
    GROUP BY 1, 2, 3
    ON CONFLICT (workspace_ref, sandbox, client_ip) DO UPDATE
    SET requests = t.requests + excluded.requests, counted = t.counted + excluded.counted,
        limited = t.limited + excluded.limited, errors = t.errors + excluded.errors
  ), by_old_secret AS (
    INSERT INTO old_secret_use AS t
    SELECT workspace_ref, old_secret_ref, client_ip, sum(requests), max(last_at)
    FROM taken WHERE old_secret_ref IS NOT NULL GROUP BY 1, 2, 3
    ON CONFLICT (workspace_ref, secret_ref, client_ip) DO UPDATE
    SET requests = t.requests + excluded.requests, last_at = greatest(t.last_at, excluded.last_at)
  )
  SELECT coalesce(sum(cardinality(places)), 0), count(*), max(workspace_ref) INTO folded, groups, last_ref FROM taken;
END $$;

-- Takes up to `max_rows` daily rows from before `first_day` out of the ranking. True when none is left.
CREATE FUNCTION advance_address_rank(first_day timestamp, max_rows integer) RETURNS boolean
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET lock_timeout = '5s' AS $$
DECLARE
  edge address_rank_edge;
  leaving address_total;
  moved integer := 0;
BEGIN
  IF (SELECT starts >= first_day FROM address_rank_edge WHERE id = 1) THEN RETURN true; END IF;
  SELECT * INTO edge FROM address_rank_edge WHERE id = 1 FOR UPDATE;
  FOR leaving IN
    SELECT * FROM address_total
    WHERE (starts, workspace_ref, client_ip, sandbox) > (edge.starts, edge.workspace_ref, edge.client_ip, edge.sandbox)
      AND starts < first_day
    ORDER BY starts, workspace_ref, client_ip, sandbox LIMIT max_rows
  LOOP
    DELETE FROM address_rank
    WHERE (workspace_ref, sandbox, client_ip, requests) = (leaving.workspace_ref, leaving.sandbox, leaving.client_ip, leaving.requests);
    UPDATE address_rank
    SET requests = requests - leaving.requests, counted = counted - leaving.counted,
        limited = limited - leaving.limited, errors = errors - leaving.errors
    WHERE (workspace_ref, sandbox, client_ip) = (leaving.workspace_ref, leaving.sandbox, leaving.client_ip);
    moved := moved + 1;
    edge := (1, leaving.starts, leaving.workspace_ref, leaving.client_ip, leaving.sandbox);
  END LOOP;

  IF moved < max_rows AND edge.starts < first_day THEN edge := (1, first_day, -1, '0.0.0.0/0', false); END IF;
  UPDATE address_rank_edge
  SET (starts, workspace_ref, client_ip, sandbox) = (edge.starts, edge.workspace_ref, edge.client_ip, edge.sandbox) WHERE id = 1;
  RETURN moved < max_rows;
END $$;

-- Drops a day's partition of the log. That needs the whole log locked for a moment, and the meter would queue behind
-- a wait for it, so it gives up almost at once. False when it did.
CREATE FUNCTION drop_log_day(part text) RETURNS boolean LANGUAGE plpgsql SET lock_timeout = '20ms' AS $$
BEGIN
  EXECUTE format('DROP TABLE IF EXISTS %I', part);
  RETURN true;
EXCEPTION WHEN lock_not_available THEN
  RETURN false;
END $$;
