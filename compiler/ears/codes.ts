import type { Severity } from '../diagnostic';

/** What can be found in a sentence, or in a requirements file. */
export const EARS_CODES = {
  'ears-syntax': 'error',
  'ears-modal': 'warning',
  'ears-scenario': 'warning',
  'ears-order': 'warning',
  'ears-vague': 'warning',
  'ears-placeholder': 'warning',
  'ears-unparsed': 'hint',
  'ears-form': 'warning',
  'ears-style': 'hint',
  'unclear-id': 'warning',
} as const satisfies Record<string, Severity>;
