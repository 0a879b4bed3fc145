// The reader for each kind of file that is a check only in part.

import type { FormatName } from '../table';
import { gradle, vite } from './blocks';
import { doctests } from './doc-examples';
import type { Format } from './format';
import { goMod } from './go-mod';
import { make } from './make';
import { maven } from './maven';
import { packageJson } from './package-json';
import { rust } from './rust';
import { cargo, pyproject, setupCfg, toxIni } from './sections';

export const FORMATS: Record<FormatName, Format> = {
  package: packageJson,
  vite,
  pyproject,
  setup: setupCfg,
  tox: toxIni,
  cargo,
  rust,
  doctests,
  gomod: goMod,
  maven,
  gradle,
  make,
};
