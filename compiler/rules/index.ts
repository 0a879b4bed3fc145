import type { Rule } from '../emit/draft';
import { agentInContainer } from './agent-in-container';
import { agentKeys } from './agent-keys';
import { badGlob } from './bad-glob';
import { badPath, badTicksPath } from './bad-path';
import { badProgram, listedCommands } from './bad-program';
import { cannotFail } from './cannot-fail';
import { conflictingKeys } from './conflicting-keys';
import { criterionOptions } from './criterion-options';
import { cutText } from './cut-text';
import { cycle } from './cycle';
import { duplicateId } from './duplicate-id';
import { ears } from './ears';
import { emptyStage } from './empty-stage';
import { extraIndent } from './extra-indent';
import { futileRetry } from './futile-retry';
import { baselineWithoutWork, guardKeys } from './guard';
import { innerPause } from './inner-pause';
import { joinedLines } from './joined-lines';
import { missingDefault } from './missing-default';
import { needsCheckpoints } from './needs-checkpoints';
import { noEffect } from './no-effect';
import { noEvidence } from './no-evidence';
import { noSentence } from './no-sentence';
import { notAnExpression } from './not-an-expression';
import { once } from './once';
import { outputValue } from './output-value';
import { reservedVariable } from './reserved-variable';
import { runsOn } from './runs-on';
import { secretInEnv } from './secret-in-env';
import { takesTurns, ungatedMerge } from './side-by-side';
import { skippableApproval } from './skippable-approval';
import { swallowedGate } from './swallowed-gate';
import { uncoveredRequirement } from './uncovered-requirement';
import { undeclaredEffect } from './undeclared-effect';
import { unexpandedVariable } from './unexpanded-variable';
import { unfinishedStage } from './unfinished-stage';
import { unguardedTests } from './unguarded-tests';
import { unheldPermission } from './unheld-permission';
import { unsetVariable } from './unset-variable';
import { unusedAgent } from './unused-agent';
import { unusedInput } from './unused-input';
import { unusedPolicy } from './unused-policy';
import { writerAmongReaders } from './writer-among-readers';

export const RULES: Rule[] = [
  agentInContainer,
  agentKeys,
  badGlob,
  badPath,
  badProgram,
  badTicksPath,
  baselineWithoutWork,
  conflictingKeys,
  criterionOptions,
  cutText,
  cycle,
  duplicateId,
  ears,
  emptyStage,
  innerPause,
  joinedLines,
  listedCommands,
  missingDefault,
  needsCheckpoints,
  noEffect,
  noEvidence,
  noSentence,
  notAnExpression,
  once,
  outputValue,
  reservedVariable,
  runsOn,
  secretInEnv,
  skippableApproval,
  swallowedGate,
  extraIndent,
  undeclaredEffect,
  unexpandedVariable,
  unfinishedStage,
  unsetVariable,
  unusedPolicy,
  writerAmongReaders,
  guardKeys,
  // These rules report nothing after any error, so they come last.
  cannotFail,
  futileRetry,
  takesTurns,
  uncoveredRequirement,
  ungatedMerge,
  unguardedTests,
  unusedAgent,
  unheldPermission,
  unusedInput,
];
