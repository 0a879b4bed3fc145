// Turns the pipeline's schema into plain code: compiling it with Ajv at run time costs 100 ms.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';

const root = join(import.meta.dirname, '..');
const target = join(root, 'compiler', 'shape', 'validate.generated.js');

const schema = JSON.parse(readFileSync(join(root, 'schema', 'pipeline.schema.json'), 'utf8'));
const ajv = new Ajv({ allErrors: true, allowUnionTypes: true, messages: false, code: { source: true } });
ajv.addSchema(schema, 'pipeline');

// Ajv copies its list of errors each time it adds some, which is quadratic in the mistakes of a file.
const code = standalone(ajv, { validate: 'pipeline' }).replace(
  /vErrors\.concat\(([\w.]+)\)/g,
  '($1.forEach((error) => vErrors.push(error)), vErrors)',
);

// A test that runs beside a build must never load half of the file.
const draft = target.replace(/validate(?=\.generated\.js$)/, `validate-${process.pid}`);
writeFileSync(draft, code);
renameSync(draft, target);
