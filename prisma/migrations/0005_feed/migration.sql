CREATE TABLE "game" (
    "slug" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "country" TEXT NOT NULL,
    "numbers" INTEGER NOT NULL,
    "bonus" INTEGER NOT NULL,
    "stale_after_hours" INTEGER,
    "columns" JSONB NOT NULL DEFAULT '{}',
    "edition_id" TEXT,
    "previous_edition_id" TEXT,
    "last_import" JSONB,
    CONSTRAINT "game_pkey" PRIMARY KEY ("slug")
);

CREATE TABLE "draw_edition" (
    "id" TEXT NOT NULL,
    "draw_count" INTEGER NOT NULL,
    "created_at" TIMESTAMP(3) NOT NULL,
    CONSTRAINT "draw_edition_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "draw_chunk" (
    "edition_id" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "lines" TEXT NOT NULL,
    CONSTRAINT "draw_chunk_pkey" PRIMARY KEY ("edition_id", "position")
);

CREATE TABLE "feed_snapshot" (
    "id" TEXT NOT NULL,
    "published_at" TIMESTAMP(3) NOT NULL,
    CONSTRAINT "feed_snapshot_pkey" PRIMARY KEY ("id")
);

ALTER TABLE "draw_chunk" ADD CONSTRAINT "draw_chunk_edition_id_fkey" FOREIGN KEY ("edition_id") REFERENCES "draw_edition"("id") ON DELETE CASCADE ON UPDATE CASCADE;
