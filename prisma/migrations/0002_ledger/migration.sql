CREATE TABLE "counter" (
    "id" TEXT COLLATE "C" NOT NULL,
    "version" BIGINT NOT NULL,
    "previous" BIGINT NOT NULL,
    "tallies" TEXT NOT NULL,
    "expires_at" TIMESTAMP(3) NOT NULL,
    CONSTRAINT "counter_pkey" PRIMARY KEY ("id")
) WITH (fillfactor = 50, toast_tuple_target = 8160);

CREATE TABLE "ledger_writer" (
    "id" UUID NOT NULL,
    "committed" BIGINT NOT NULL,
    "closed" BOOLEAN NOT NULL,
    "used_at" TIMESTAMP(3) NOT NULL,
    CONSTRAINT "ledger_writer_pkey" PRIMARY KEY ("id")
) WITH (fillfactor = 50);

CREATE TABLE "config_version" (
    "id" INTEGER NOT NULL,
    "version" BIGINT NOT NULL,
    "transaction" BIGINT NOT NULL,
    CONSTRAINT "config_version_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "config_change" (
    "workspace_ref" INTEGER NOT NULL,
    "version" BIGINT NOT NULL,
    CONSTRAINT "config_change_pkey" PRIMARY KEY ("workspace_ref")
);

CREATE TABLE "request_record" (
    "id" UUID NOT NULL,
    "workspace_ref" INTEGER NOT NULL,
    "key_ref" INTEGER NOT NULL,
    "secret_ref" INTEGER NOT NULL,
    "counted" INTEGER NOT NULL,
    "latency_ms" REAL NOT NULL,
    "status" SMALLINT NOT NULL,
    "sandbox" BOOLEAN NOT NULL,
    "client_ip" INET NOT NULL,
    "method" TEXT NOT NULL,
    "endpoint" TEXT COLLATE "C" NOT NULL,
    "error_code" TEXT,
    "correlation_id" TEXT COLLATE "C",
    "query" TEXT,
    "detail" TEXT NOT NULL,
    CONSTRAINT "request_record_pkey" PRIMARY KEY ("id")
) PARTITION BY RANGE ("id");

CREATE TABLE "pending_total" (
    "at" TIMESTAMP(3) NOT NULL,
    "workspace_ref" INTEGER NOT NULL,
    "key_ref" INTEGER NOT NULL,
    "old_secret_ref" INTEGER,
    "requests" INTEGER NOT NULL,
    "counted" BIGINT NOT NULL,
    "latency_bucket" SMALLINT NOT NULL,
    "status" SMALLINT NOT NULL,
    "sandbox" BOOLEAN NOT NULL,
    "client_ip" INET,
    "endpoint" TEXT COLLATE "C" NOT NULL,
    "error_code" TEXT
);

CREATE INDEX "config_change_version_idx" ON "config_change"("version");
CREATE INDEX "request_record_workspace_ref_id_idx" ON "request_record"("workspace_ref", "id");
CREATE INDEX "request_record_workspace_ref_key_ref_id_idx" ON "request_record"("workspace_ref", "key_ref", "id");
CREATE INDEX "request_record_client_ip_workspace_ref_id_idx" ON "request_record"("client_ip", "workspace_ref", "id");
CREATE INDEX "pending_total_workspace_ref_idx" ON "pending_total"("workspace_ref");
CREATE INDEX request_record_endpoint_idx ON request_record (hashtext(endpoint), workspace_ref, id);
CREATE INDEX request_record_correlation_idx ON request_record (correlation_id) WHERE correlation_id IS NOT NULL;
CREATE INDEX request_record_status_idx ON request_record (status, workspace_ref, id) WHERE status <> 200;
CREATE INDEX request_record_failed_idx ON request_record (workspace_ref, id, status) WHERE status >= 400;
CREATE INDEX request_record_slow_idx ON request_record (workspace_ref, id, latency_ms) WHERE latency_ms >= 250;
CREATE INDEX request_record_sandbox_idx ON request_record (workspace_ref, id) WHERE sandbox;

INSERT INTO config_version VALUES (1, 0, 0);

-- Tells the ledger of every instance that what it remembers of a workspace is out of date. The triggers are deferred,
-- so the one version row is locked only while a transaction commits, and versions appear in order.
CREATE FUNCTION note_config_change() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  changed record := coalesce(NEW, OLD);
  changed_ref integer := 0;
BEGIN
  IF TG_TABLE_NAME = 'workspace' THEN
    changed_ref := changed.ref;
  ELSIF TG_TABLE_NAME = 'key_secret' THEN
    SELECT w.ref INTO changed_ref FROM api_key k JOIN workspace w ON w.id = k.workspace_id WHERE k.id = changed.key_id;
  ELSIF TG_TABLE_NAME <> 'plan' THEN
    SELECT w.ref INTO changed_ref FROM workspace w WHERE w.id = changed.workspace_id;
  END IF;
  -- The row went with its key or workspace, whose own trigger notes the change.
  IF changed_ref IS NULL THEN RETURN NULL; END IF;

  UPDATE config_version SET version = version + 1, transaction = txid_current() WHERE transaction <> txid_current();
  INSERT INTO config_change SELECT changed_ref, version FROM config_version
  ON CONFLICT (workspace_ref) DO UPDATE SET version = excluded.version WHERE config_change.version <> excluded.version;
  RETURN NULL;
END $$;

CREATE CONSTRAINT TRIGGER config_change AFTER UPDATE ON plan
  DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note_config_change();
CREATE CONSTRAINT TRIGGER config_change AFTER UPDATE OR DELETE ON workspace
  DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note_config_change();
CREATE CONSTRAINT TRIGGER config_change AFTER INSERT OR UPDATE OR DELETE ON boost
  DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note_config_change();
CREATE CONSTRAINT TRIGGER config_change AFTER INSERT OR UPDATE OR DELETE ON api_key
  DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note_config_change();
CREATE CONSTRAINT TRIGGER config_change AFTER UPDATE OR DELETE ON key_secret
  DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note_config_change();

-- Only the first keys share their workspace's counter row, so that row stays small however many keys follow.
CREATE FUNCTION place_key_counts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.shares_row := NOT EXISTS (SELECT FROM api_key WHERE workspace_id = NEW.workspace_id OFFSET 5);
  RETURN NEW;
END $$;

CREATE TRIGGER place_key_counts BEFORE INSERT ON api_key
  FOR EACH ROW WHEN (NEW.shares_row IS NULL) EXECUTE FUNCTION place_key_counts();

-- The lowest record id of a Unix millisecond.
CREATE FUNCTION first_record_id(unix_ms bigint) RETURNS uuid LANGUAGE sql IMMUTABLE
RETURN rpad(lpad(to_hex(unix_ms), 12, '0'), 32, '0')::uuid;

-- 256 times the latency's band, plus its step on a scale of steps 8% wide. lib/usage/latency.ts reads both.
CREATE FUNCTION latency_bucket(ms double precision) RETURNS smallint LANGUAGE sql IMMUTABLE
RETURN 256 * width_bucket(ms, '{10, 50, 100, 250, 500, 1000, 5000}'::float8[])
  + least(255, floor(ln(greatest(ms, 0.01) / 0.01) / ln(1.08::float8)))::integer;

-- Makes a day's partition of the log. Attaching it, unlike PARTITION OF, does not wait for the log's readers.
CREATE FUNCTION ensure_log_day(day date) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  part text := 'request_record_' || to_char(day::timestamp, 'YYYYMMDD');
  starts bigint := (day - date '1970-01-01')::bigint * 86400000;
BEGIN
  IF to_regclass(part) IS NOT NULL THEN RETURN; END IF;
  PERFORM pg_advisory_xact_lock(72707370);
  IF EXISTS (SELECT FROM pg_tables WHERE tablename = part AND schemaname = current_schema()) THEN RETURN; END IF;
  EXECUTE format('CREATE TABLE %I (LIKE request_record)', part);
  EXECUTE format('ALTER TABLE request_record ATTACH PARTITION %I FOR VALUES FROM (%L) TO (%L)',
                 part, first_record_id(starts), first_record_id(starts + 86400000));
END $$;

-- Locks counters in a fixed order and reads them. A holder that freezes loses its session, and with it the locks.
CREATE FUNCTION ledger_lock(ids text[]) RETURNS SETOF counter LANGUAGE plpgsql SET lock_timeout = '3s' AS $$
BEGIN
  PERFORM set_config('idle_in_transaction_session_timeout', '1000', true);
  RETURN QUERY
    INSERT INTO counter SELECT id, 0, 0, '{}', timestamp 'epoch' FROM unnest(ids) id ORDER BY id COLLATE "C"
    ON CONFLICT (id) DO UPDATE SET previous = counter.previous
    RETURNING *;
END $$;

-- One batch of the ledger: checks that its decisions still stand, then writes counters, records and totals together.
-- It is a function so that its plans are kept without named statements, which PgBouncer does not pool.
CREATE FUNCTION ledger_commit(
  writer uuid, batch bigint, decided_at float8, days date[],
  -- What the decisions assumed.
  known_version bigint, workspace_refs_used integer[], unknown_hashes text[], read_ids text[], read_versions bigint[],
  -- Counters.
  new_version bigint, counter_ids text[], previous_versions bigint[], new_tallies text[], expiries float8[],
  -- Requests. One with no detail gets no record; one with weight -1 is taken back.
  ids uuid[], ats float8[], weights integer[], workspace_refs integer[], key_refs integer[], secret_refs integer[],
  old_secrets boolean[], counteds integer[], latencies real[], statuses smallint[], sandboxes boolean[], client_ips inet[],
  methods text[], endpoints text[], error_codes text[], correlation_ids text[], queries text[], details text[],
  OUT outcome text, OUT clock float8, OUT current_version bigint, OUT changed_refs integer[]
) LANGUAGE plpgsql SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan SET lock_timeout = '3s' AS $$
DECLARE
  written integer;
  taken_back uuid;
BEGIN
  clock := date_part('epoch', clock_timestamp()) * 1000;
  SELECT v.version, ARRAY(SELECT c.workspace_ref FROM config_change c WHERE v.version > known_version AND c.version > known_version)
  INTO current_version, changed_refs FROM config_version v WHERE v.id = 1;

  IF abs(clock - decided_at) > 1000 THEN outcome := 'late'; RETURN; END IF;
  IF changed_refs && workspace_refs_used THEN outcome := 'stale'; RETURN; END IF;
  IF unknown_hashes <> '{}' THEN
    IF EXISTS (SELECT FROM key_secret WHERE hash = ANY (unknown_hashes)) THEN outcome := 'stale'; RETURN; END IF;
  END IF;
  IF read_ids <> '{}' THEN
    IF EXISTS (SELECT FROM unnest(read_ids, read_versions) r (id, version)
               WHERE r.version <> (SELECT c.version FROM counter c WHERE c.id = r.id)) THEN
      outcome := 'conflict'; RETURN;
    END IF;
  END IF;
  IF days <> '{}' THEN PERFORM ensure_log_day(day) FROM unnest(days) day; END IF;

  BEGIN
    UPDATE ledger_writer SET committed = batch, used_at = now() AT TIME ZONE 'UTC' WHERE id = writer AND NOT closed;
    IF NOT FOUND THEN RAISE 'This ledger writer is closed.'; END IF;

    -- The ids arrive sorted, so rows are locked in the same order as by ledger_lock.
    INSERT INTO counter
    SELECT id, new_version, previous, tallies, to_timestamp(expiry / 1000) AT TIME ZONE 'UTC'
    FROM unnest(counter_ids, previous_versions, new_tallies, expiries) c (id, previous, tallies, expiry)
    ON CONFLICT (id) DO UPDATE
    SET version = excluded.version, previous = excluded.previous, tallies = excluded.tallies, expires_at = excluded.expires_at
    WHERE counter.version = excluded.previous;
    GET DIAGNOSTICS written = ROW_COUNT;
    IF written < cardinality(counter_ids) THEN RAISE SQLSTATE 'TG001'; END IF;
  EXCEPTION WHEN SQLSTATE 'TG001' THEN
    outcome := 'conflict'; RETURN;
  END;

  WITH request AS (
    SELECT * FROM unnest(ids, ats, weights, workspace_refs, key_refs, secret_refs, old_secrets, counteds, latencies, statuses,
                         sandboxes, client_ips, methods, endpoints, error_codes, correlation_ids, queries, details)
      r (id, at, weight, workspace_ref, key_ref, secret_ref, old_secret, counted, latency_ms, status,
         sandbox, client_ip, method, endpoint, error_code, correlation_id, query, detail)
  ), recorded AS (
    INSERT INTO request_record
    SELECT id, workspace_ref, key_ref, secret_ref, counted, latency_ms, status, sandbox, client_ip, method, endpoint,
           error_code, correlation_id, query, detail
    FROM request WHERE detail IS NOT NULL AND weight > 0
  )
  INSERT INTO pending_total
  SELECT to_timestamp(max(at) / 1000) AT TIME ZONE 'UTC', workspace_ref, key_ref, CASE WHEN old_secret THEN secret_ref END AS old_ref,
         sum(weight), sum(weight * counted), latency_bucket(latency_ms) AS bucket, status, sandbox, client_ip, endpoint, error_code
  FROM request
  GROUP BY floor(at / 3600000), workspace_ref, key_ref, old_ref, bucket, status, sandbox, client_ip, endpoint, error_code;

  IF -1 = ANY (weights) THEN
    FOR taken_back IN SELECT id FROM unnest(ids, weights) r (id, weight) WHERE weight < 0 LOOP
      DELETE FROM request_record WHERE id = taken_back;
    END LOOP;
  END IF;
  outcome := 'committed';
END $$;
