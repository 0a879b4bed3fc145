import assert from 'node:assert/strict';
import { findMissing } from '../../../runtime/runner/evidence/missing-program/find';

describe('the name of a missing program', () => {
  for (const [code, output, name] of [
    [127, '> test\n> vitest --run\n\nsh: 1: vitest: not found', 'vitest'],
    [127, 'zsh:1: command not found: ruff', 'ruff'],
    [127, 'timeout: failed to run command ‘ruff’: No such file or directory', 'ruff'],
    [2, 'ruff x\nmake: ruff: No such file or directory\nmake: *** [Makefile:2: a] Error 127', 'ruff'],
    [1, '/usr/bin/python3: No module named pytest', 'python -m pytest'],
    [101, 'error: no such command: `nextest`\n\nhelp: view all installed commands', 'nextest'],
    [1, 'npm error npx canceled due to missing packages and no YES option: ["prettier@3.10.3"]', 'prettier'],
    [1, 'Error: Could not resolve a module for a custom reporter.\n  Module name: jest-junit', 'jest-junit'],
    [1, 'not ok 1\nsh: 1: greet: not found', undefined],
    [1, "ModuleNotFoundError: No module named 'cart'", undefined],
    [1, "Error: Cannot find module './cart'\n  requireStack: [ '/shop/a.js' ]", undefined],
    [127, '', undefined],
  ])
    it(`is ${name} in ${JSON.stringify(output)}`, () =>
      assert.equal(findMissing({ kind: 'exited', code }, `${output}\n`), name));
});
