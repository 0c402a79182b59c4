import { Validator } from '@seriousme/openapi-schema-validator';
import { expect } from 'vitest';

const validator = new Validator();

/** The document fits OpenAPI 3.1's own schema, and each of its references leads somewhere. */
export async function expectValidOpenApi(document: object) {
  expect(await validator.validate(structuredClone(document) as Record<string, unknown>)).toEqual({ valid: true });
  expect(validator.version).toBe('3.1');
}
