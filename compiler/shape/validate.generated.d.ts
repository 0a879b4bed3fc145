import type { ValidateFunction } from 'ajv';

/** The pipeline's schema as code. `scripts/precompile-schema.mjs` writes it. */
export const validate: ValidateFunction;
