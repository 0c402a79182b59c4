CREATE TABLE "alert_rules" (
    "workspace_id" TEXT NOT NULL,
    "thresholds" INTEGER[],
    "key_expiry_days" INTEGER NOT NULL,
    "old_secrets" BOOLEAN NOT NULL,
    CONSTRAINT "alert_rules_pkey" PRIMARY KEY ("workspace_id")
);

CREATE TABLE "alert" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "occasion" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "message" TEXT NOT NULL,
    "key_id" TEXT,
    "detail" JSONB NOT NULL,
    "created_at" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "ends_at" TIMESTAMP(3) NOT NULL,
    "dismissed" BOOLEAN NOT NULL DEFAULT false,
    CONSTRAINT "alert_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "alert_workspace_id_id_idx" ON "alert"("workspace_id", "id");
CREATE UNIQUE INDEX "alert_workspace_id_occasion_key" ON "alert"("workspace_id", "occasion");
ALTER TABLE "alert_rules" ADD CONSTRAINT "alert_rules_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspace"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "alert" ADD CONSTRAINT "alert_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspace"("id") ON DELETE CASCADE ON UPDATE CASCADE;
