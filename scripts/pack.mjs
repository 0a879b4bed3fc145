// Adds to a built dist/ what only the tarball needs: the types, and the notices of what is bundled.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtOutputs, notices } from './notices.mjs';
import './types.mjs';

const root = join(import.meta.dirname, '..');

writeFileSync(join(root, 'dist', 'NOTICES.txt'), notices(root, Object.values(builtOutputs(root))));
