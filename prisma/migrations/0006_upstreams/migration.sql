CREATE TABLE "upstream" (
    "name" TEXT NOT NULL,
    "version" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "sandbox_url" TEXT,
    "prefix" TEXT NOT NULL,
    "timeout_ms" INTEGER NOT NULL,
    "max_body_bytes" DOUBLE PRECISION NOT NULL,
    "allow_encoded_slashes" BOOLEAN NOT NULL,
    "header_names" TEXT[],
    "headers_sealed" TEXT,
    "sandbox_header_names" TEXT[],
    "sandbox_headers_sealed" TEXT,
    "operations" JSONB NOT NULL,
    "description" BYTEA,
    "description_hash" TEXT,
    "updated_at" TIMESTAMP(3) NOT NULL,
    CONSTRAINT "upstream_pkey" PRIMARY KEY ("name")
);
