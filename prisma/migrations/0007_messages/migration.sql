CREATE TABLE "thread" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "awaiting" TEXT NOT NULL,
    "details" JSONB NOT NULL,
    "created_at" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMP(3) NOT NULL,
    "last_message_id" TEXT NOT NULL,
    CONSTRAINT "thread_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "message" (
    "id" TEXT NOT NULL,
    "thread_id" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "side" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "body" TEXT NOT NULL,
    "request_ids" TEXT[],
    "keys_removed" BOOLEAN NOT NULL,
    "secret_refs" INTEGER[],
    CONSTRAINT "message_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "channel" (
    "audience" TEXT NOT NULL,
    "workspace_id" TEXT,
    "mail" BOOLEAN NOT NULL DEFAULT true,
    "webhook_url_sealed" TEXT,
    "webhook_secret_sealed" TEXT,
    CONSTRAINT "channel_pkey" PRIMARY KEY ("audience")
);

CREATE TABLE "delivery" (
    "id" TEXT NOT NULL,
    "audience" TEXT NOT NULL,
    "workspace_id" TEXT,
    "medium" TEXT NOT NULL,
    "recipient" TEXT NOT NULL,
    "event" TEXT NOT NULL,
    "payload" JSONB NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "created_at" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "due_at" TIMESTAMP(3),
    "sent_at" TIMESTAMP(3),
    "last_error" TEXT,
    CONSTRAINT "delivery_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "thread_workspace_id_last_message_id_idx" ON "thread"("workspace_id", "last_message_id");
CREATE INDEX "thread_status_last_message_id_idx" ON "thread"("status", "last_message_id");
CREATE INDEX "message_thread_id_id_idx" ON "message"("thread_id", "id");
CREATE UNIQUE INDEX "channel_workspace_id_key" ON "channel"("workspace_id");
CREATE INDEX "delivery_due_at_idx" ON "delivery"("due_at");
CREATE INDEX "delivery_audience_id_idx" ON "delivery"("audience", "id");
CREATE INDEX "delivery_workspace_id_idx" ON "delivery"("workspace_id");
ALTER TABLE "thread" ADD CONSTRAINT "thread_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspace"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "message" ADD CONSTRAINT "message_thread_id_fkey" FOREIGN KEY ("thread_id") REFERENCES "thread"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "channel" ADD CONSTRAINT "channel_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspace"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "delivery" ADD CONSTRAINT "delivery_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspace"("id") ON DELETE CASCADE ON UPDATE CASCADE;
