import type { Rule } from '../draft';
import { badGlob } from './bad-glob';
import { badProgram } from './bad-program';
import { conflictingKeys } from './conflicting-keys';
import { cutText } from './cut-text';
import { cycle } from './cycle';
import { duplicateId } from './duplicate-id';
import { ears } from './ears';
import { emptyStage } from './empty-stage';
import { missingDefault } from './missing-default';
import { needsCheckpoints } from './needs-checkpoints';
import { noEffect } from './no-effect';
import { noEvidence } from './no-evidence';
import { noSentence } from './no-sentence';
import { reservedVariable } from './reserved-variable';
import { swallowedGate } from './swallowed-gate';
import { unfinishedStage } from './unfinished-stage';

export const RULES: Rule[] = [
  badGlob,
  badProgram,
  conflictingKeys,
  cutText,
  cycle,
  duplicateId,
  ears,
  emptyStage,
  missingDefault,
  needsCheckpoints,
  noEffect,
  noEvidence,
  noSentence,
  reservedVariable,
  swallowedGate,
  unfinishedStage,
];
