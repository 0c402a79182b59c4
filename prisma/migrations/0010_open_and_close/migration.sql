ALTER TABLE "plan" ADD COLUMN "scopes" TEXT[] DEFAULT ARRAY['*']::TEXT[];
ALTER TABLE "workspace" ADD COLUMN "extra_scopes" TEXT[] DEFAULT ARRAY[]::TEXT[];
ALTER TABLE "ledger_writer" ADD COLUMN "instance" INTEGER;
ALTER TABLE "pending_total" ADD COLUMN "unrecorded" INTEGER NOT NULL DEFAULT 0;

CREATE TABLE "report_error" (
    "upstream" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "request_id" TEXT NOT NULL,
    "message" TEXT NOT NULL,
    "count" INTEGER NOT NULL,
    CONSTRAINT "report_error_pkey" PRIMARY KEY ("upstream"),
    CONSTRAINT "report_error_upstream_fkey" FOREIGN KEY ("upstream") REFERENCES "upstream"("name") ON DELETE CASCADE ON UPDATE CASCADE
);

CREATE TABLE "unfiled_batch" (
    "id" BIGSERIAL NOT NULL,
    "lines" TEXT NOT NULL,
    CONSTRAINT "unfiled_batch_pkey" PRIMARY KEY ("id")
);

-- Compressing would cost a commit more than it spares. Out of line, dead rows stay small while a backup keeps them.
ALTER TABLE unfiled_batch ALTER COLUMN lines SET STORAGE EXTERNAL;

-- A slot gains its number of requests, which starts at 0. A day or month is kept for a day after its end.
ALTER TABLE "counter" RENAME COLUMN "tallies" TO "recent";
ALTER TABLE "counter" ADD COLUMN "older_version" BIGINT NOT NULL DEFAULT 0, ADD COLUMN "older" TEXT, ADD COLUMN "claims" TEXT[];
UPDATE counter SET recent = regexp_replace(recent, '(-?[0-9]+,[0-9]+)([],])', '\1,0\2', 'g'),
  expires_at = expires_at + CASE WHEN id ~ '^[wk]' THEN interval '1 day' ELSE interval '0' END;

-- `older` is the large part of a row and seldom changes. Out of line, a write that leaves it alone does not copy it.
ALTER TABLE counter ALTER COLUMN recent SET STORAGE MAIN, ALTER COLUMN older SET STORAGE EXTERNAL;
ALTER TABLE counter RESET (toast_tuple_target);
ALTER TABLE open_request SET (toast_tuple_target = 8160);

DROP FUNCTION ledger_lock;
DROP FUNCTION ledger_commit;

-- The lines of a batch's text, each as its fields. An empty field is null.
CREATE FUNCTION ledger_lines(lines text) RETURNS TABLE (f text[]) LANGUAGE sql IMMUTABLE AS $$
  SELECT string_to_array(line, E'\x1f', '') FROM string_to_table(lines COLLATE "C", E'\x1e') line OFFSET 0
$$;

-- Locks counters in a fixed order and reads them, with `older` unless the reader has that version.
CREATE FUNCTION ledger_lock(ids text[], known_older bigint[])
RETURNS TABLE (id text, version bigint, recent text, older_version bigint, older text)
LANGUAGE plpgsql SET lock_timeout = '3s' AS $$
#variable_conflict use_column
BEGIN
  RETURN QUERY
    INSERT INTO counter SELECT wanted, 0, 0, '{}', timestamp 'epoch' FROM unnest(ids) wanted ORDER BY wanted COLLATE "C"
    ON CONFLICT (id) DO UPDATE SET previous = counter.previous
    RETURNING id, version, recent, older_version, CASE WHEN older_version <> ALL (known_older) THEN coalesce(older, '{}') END;
END $$;

CREATE FUNCTION has_claim(writer uuid, claims text[]) RETURNS boolean LANGUAGE sql STABLE
RETURN strpos(array_to_string(claims, ' '), writer::text) > 0;

-- Puts a writer's claim on each of some counters, and reads them as `ledger_lock` does, with the claims before it. A
-- claim of its own that is still there has failed, and with it all that follow. Claims need not survive a crash.
CREATE FUNCTION ledger_claim(writer uuid, ids text[], new_claims text[], known_older bigint[])
RETURNS TABLE (id text, version bigint, recent text, older_version bigint, older text, claims text[])
LANGUAGE plpgsql SET lock_timeout = '3s' AS $$
#variable_conflict use_column
BEGIN
  PERFORM set_config('synchronous_commit', 'off', true);
  RETURN QUERY
    INSERT INTO counter (id, version, previous, recent, expires_at, claims)
    SELECT wanted, 0, 0, '{}', timestamp 'epoch', ARRAY[claim] FROM unnest(ids, new_claims) new (wanted, claim) ORDER BY wanted COLLATE "C"
    ON CONFLICT (id) DO UPDATE
    SET claims = CASE WHEN NOT has_claim(writer, counter.claims) THEN counter.claims END || excluded.claims
    RETURNING id, version, recent, older_version, CASE WHEN older_version <> ALL (known_older) THEN coalesce(older, '{}') END,
      trim_array(claims, 1);
END $$;

-- Bars a writer from committing, and gives the number of its last batch. Behind a commit that waits for a stalled
-- standby it gives up, so that the attempts do not pile up.
CREATE FUNCTION ledger_close(writer uuid) RETURNS bigint LANGUAGE sql SET lock_timeout = '1s' AS $$
  UPDATE ledger_writer SET closed = true WHERE id = writer RETURNING committed
$$;

-- Deletes the record of a request that was committed after its caller had been told 503. A generic plan would lock
-- every day of the log.
CREATE FUNCTION take_back_record(record_id uuid) RETURNS void LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan AS $$
BEGIN
  DELETE FROM request_record WHERE id = record_id;
END $$;

-- Whether a decision on this version of a counter row is wrong if the row has since been pruned. A workspace's or a
-- key's row may have been emptied by another instance, such as by closing a request. In the others only time frees anything.
CREATE FUNCTION must_exist(id text, version bigint) RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN version > 0 AND left(id, 1) IN ('w', 'k');

-- Closed requests. A line has the 17 columns of a record, then the time, whether the secret was old, and -1 to take it
-- back. With no detail it gets no record.
CREATE TYPE closed_request AS (
  id uuid, workspace_ref integer, key_ref integer, secret_ref integer, counted integer, latency_ms real, status smallint,
  sandbox boolean, client_ip inet, method text, endpoint text, error_code text, correlation_id text, query text,
  detail text, duration_ms real, trace_id uuid, ms bigint, old_secret_ref integer, weight integer
);

CREATE FUNCTION closed_requests(lines text) RETURNS SETOF closed_request LANGUAGE sql STABLE AS $$
  SELECT f[1]::uuid, f[2]::integer, f[3]::integer, f[4]::integer, f[5]::integer, f[6]::real, f[7]::smallint, f[8]::boolean,
         f[9]::inet, f[10], f[11], f[12], f[13], f[14], f[15], f[16]::real, f[17]::uuid,
         f[18]::bigint, CASE WHEN f[19]::boolean THEN f[4]::integer END, coalesce(f[20]::integer, 1)
  FROM ledger_lines(lines)
$$;

-- Adds closed requests to the log and the pending totals. Most indexes go by workspace, so in that order each of their
-- pages is visited once.
CREATE FUNCTION file_lines(lines text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  WITH request AS (SELECT * FROM closed_requests(lines)), recorded AS (
    INSERT INTO request_record (id, workspace_ref, key_ref, secret_ref, counted, latency_ms, status, sandbox, client_ip,
                                method, endpoint, error_code, correlation_id, query, detail, duration_ms, trace_id)
    SELECT id, workspace_ref, key_ref, secret_ref, counted, latency_ms, status, sandbox, client_ip, method, endpoint,
           error_code, correlation_id, query, detail, duration_ms, trace_id
    FROM request WHERE detail IS NOT NULL AND weight > 0 ORDER BY workspace_ref
  )
  INSERT INTO pending_total
  SELECT to_timestamp(max(ms)::float8 / 1000) AT TIME ZONE 'UTC', workspace_ref, key_ref, old_secret_ref,
         sum(weight), sum(weight * counted), latency_bucket(latency_ms) AS bucket, status, sandbox, client_ip, endpoint, error_code,
         coalesce(sum(weight) FILTER (WHERE detail IS NULL), 0)
  FROM request
  GROUP BY ms / 3600000, workspace_ref, key_ref, old_secret_ref, bucket, status, sandbox, client_ip, endpoint, error_code
  ORDER BY workspace_ref;
END $$;

-- Files the oldest batches that wait, after any that are being filed. Lines that the log rejects are dropped, so that
-- they never hold up the others. Losing its commit in a crash loses nothing, so only a commit of the meter waits for the disk.
CREATE FUNCTION file_batches(most integer, in_commit boolean, OUT batches integer, OUT dropped integer) LANGUAGE plpgsql
  SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET work_mem = '32MB'
  SET plan_cache_mode = force_generic_plan SET lock_timeout = '3s' AS $$
DECLARE
  taken_lines text;
  line text;
BEGIN
  dropped := 0;
  WITH taken AS (
    DELETE FROM unfiled_batch WHERE id = ANY (ARRAY(SELECT id FROM unfiled_batch ORDER BY id LIMIT most)) RETURNING lines)
  SELECT count(*), string_agg(lines, E'\x1e') INTO batches, taken_lines FROM taken;
  IF batches = 0 THEN RETURN; END IF;
  IF NOT in_commit THEN PERFORM set_config('synchronous_commit', 'off', true); END IF;
  BEGIN
    PERFORM file_lines(taken_lines);
  EXCEPTION WHEN data_exception OR integrity_constraint_violation OR program_limit_exceeded THEN
    FOREACH line IN ARRAY string_to_array(taken_lines COLLATE "C", E'\x1e') LOOP
      BEGIN
        PERFORM ensure_log_day(date '1970-01-01' + (ms / 86400000)::integer) FROM closed_requests(line);
        PERFORM file_lines(line);
      EXCEPTION WHEN data_exception OR integrity_constraint_violation OR program_limit_exceeded THEN
        dropped := dropped + 1;
      END;
    END LOOP;
  END;
END $$;

-- The closed requests of a range of workspaces that wait to be filed. It sees what the statement that calls it sees.
CREATE FUNCTION unfiled_requests(first_ref integer DEFAULT 0, last_ref integer DEFAULT 2147483647)
RETURNS SETOF closed_request LANGUAGE plpgsql STABLE ROWS 10 SET jit = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  RETURN QUERY
    SELECT request.* FROM unfiled_batch, string_to_table(lines COLLATE "C", E'\x1e') line, closed_requests(line) request
    WHERE split_part(line, E'\x1f', 2)::integer BETWEEN first_ref AND last_ref;
END $$;

-- One batch of the meter: checks that its decisions still stand, then writes counters and open and closed
-- requests together. It is a function so that its plans are kept without named statements, which PgBouncer does not pool.
CREATE FUNCTION ledger_commit(
  writer uuid, batch bigint, decided_at bigint, days date[],
  -- What the decisions assumed. A line of `read_rows` is an id and a version.
  known_version bigint, workspace_refs_used integer[], unknown_hashes text[], read_rows text,
  -- A line is an id, the version before, `recent`, the expiry and, if they changed, `older_version` and `older`.
  new_version bigint, written_rows text,
  -- Open requests that are changed or closed, and the cost that each must still hold.
  replaced_ids uuid[], replaced_costs integer[],
  -- A line has the 17 columns of a record, and then the other three of an open request.
  opened text,
  -- Lines of `closed_request`, and whether they may be filed later.
  closed_lines text, may_wait boolean,
  -- Whether it has a claim on the rows that it writes.
  claimed boolean,
  OUT outcome text, OUT clock bigint, OUT current_version bigint, OUT changed_refs integer[], OUT gone text[]
) LANGUAGE plpgsql SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off SET enable_bitmapscan = off
  SET jit = off SET plan_cache_mode = force_generic_plan SET lock_timeout = '3s' AS $$
DECLARE
  own_claim text := CASE WHEN claimed THEN format('%s %s ', writer, new_version) END;
  changed integer;
BEGIN
  -- The batches before it are on their way, unless their instance has died.
  IF claimed THEN
    FOR turn IN 1..50 LOOP
      EXIT WHEN NOT EXISTS (SELECT FROM ledger_lines(written_rows)
                            WHERE (SELECT has_claim(writer, c.claims[2:]) FROM counter c WHERE c.id = f[1] COLLATE "C"));
      PERFORM pg_sleep(0.001);
    END LOOP;
  END IF;

  clock := floor(date_part('epoch', clock_timestamp()) * 1000);
  SELECT v.version INTO current_version FROM config_version v WHERE v.id = 1;
  IF current_version > known_version THEN
    changed_refs := ARRAY(SELECT c.workspace_ref FROM config_change c WHERE c.version > known_version);
  END IF;

  IF abs(clock - decided_at) > 1000 THEN outcome := 'late'; RETURN; END IF;
  IF changed_refs && workspace_refs_used THEN outcome := 'stale'; RETURN; END IF;
  IF unknown_hashes <> '{}' THEN
    IF EXISTS (SELECT FROM key_secret WHERE hash = ANY (unknown_hashes)) THEN outcome := 'stale'; RETURN; END IF;
  END IF;
  IF read_rows <> '' THEN
    IF EXISTS (SELECT FROM ledger_lines(read_rows)
               WHERE coalesce(f[2]::bigint <> (SELECT c.version FROM counter c WHERE c.id = f[1] COLLATE "C"), must_exist(f[1], f[2]::bigint))) THEN
      outcome := 'conflict'; RETURN;
    END IF;
  END IF;
  IF days <> '{}' THEN PERFORM ensure_log_day(day) FROM unnest(days) day; END IF;

  BEGIN
    UPDATE ledger_writer SET committed = batch, used_at = now() AT TIME ZONE 'UTC' WHERE id = writer AND NOT closed;
    IF NOT FOUND THEN RAISE 'This ledger writer is closed.'; END IF;

    -- The ids arrive sorted, so rows are locked in the same order as by ledger_lock.
    IF written_rows <> '' THEN
      WITH written AS (
        INSERT INTO counter
        SELECT f[1], new_version, f[2]::bigint, f[3], to_timestamp(f[4]::bigint / 1000 + 1) AT TIME ZONE 'UTC', coalesce(f[5]::bigint, 0), f[6]
        FROM ledger_lines(written_rows)
        ON CONFLICT (id) DO UPDATE
        SET version = excluded.version, previous = excluded.previous, recent = excluded.recent, expires_at = excluded.expires_at,
            older_version = coalesce(nullif(excluded.older_version, 0), counter.older_version), older = coalesce(excluded.older, counter.older),
            -- The claims that follow hold only if this batch has kept its own.
            claims = CASE WHEN starts_with(counter.claims[1], own_claim) THEN counter.claims[2:] END
        WHERE counter.version = excluded.previous
        RETURNING xmax = 0 AND must_exist(id, previous) AS revived)
      SELECT count(*) INTO changed FROM written WHERE NOT revived;
      IF changed < cardinality(string_to_array(written_rows COLLATE "C", E'\x1e')) THEN RAISE SQLSTATE 'TG001'; END IF;
    END IF;

    -- Not a join: the table is often empty when it is measured, and the planner would then walk all of it for each batch.
    IF replaced_ids <> '{}' THEN
      DELETE FROM open_request WHERE id = ANY (replaced_ids) AND counted = replaced_costs[array_position(replaced_ids, id)];
      GET DIAGNOSTICS changed = ROW_COUNT;
      IF changed < cardinality(replaced_ids) THEN RAISE SQLSTATE 'TG002'; END IF;
    END IF;
  EXCEPTION
    WHEN SQLSTATE 'TG001' THEN outcome := 'conflict'; RETURN;
    WHEN SQLSTATE 'TG002' THEN
      gone := ARRAY(SELECT replace(wanted::text, '-', '') FROM unnest(replaced_ids, replaced_costs) replaced (wanted, cost)
                    WHERE cost IS DISTINCT FROM (SELECT o.counted FROM open_request o WHERE o.id = wanted));
      outcome := 'gone'; RETURN;
  END;

  IF opened <> '' THEN
    INSERT INTO open_request
    SELECT f[1]::uuid, f[2]::integer, f[3]::integer, f[4]::integer, f[5]::integer, f[6]::real, f[7]::smallint, f[8]::boolean,
           f[9]::inet, f[10], f[11], f[12], f[13], f[14], f[15], f[16]::real, f[17]::uuid,
           f[18]::integer, to_timestamp(f[19]::float8 / 1000) AT TIME ZONE 'UTC', f[20]
    FROM ledger_lines(opened);
  END IF;

  -- Only a line that takes a request back ends in -1.
  IF strpos((closed_lines || E'\x1e') COLLATE "C", E'\x1f-1\x1e') > 0 THEN
    PERFORM file_batches(NULL, true), file_lines(closed_lines);
    PERFORM take_back_record(id) FROM closed_requests(closed_lines) WHERE weight < 0;
  ELSIF may_wait THEN
    INSERT INTO unfiled_batch (lines) VALUES (closed_lines);
  ELSIF closed_lines <> '' THEN
    PERFORM file_lines(closed_lines);
  END IF;
  outcome := 'committed';
END $$;
