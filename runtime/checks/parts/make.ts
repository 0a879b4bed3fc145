// The targets of a Makefile that check, and their variables. The rules that build the product are no checks.

import { groupBy } from '../../../compiler/group-by';
import { isNamedAsCheck } from '../programs';
import type { Format } from './format';
import { type Layout, type RangePart, rangeFormat } from './ranges';

interface Lines {
  /** Without comments and spare blanks. */
  value: string;
  start: number;
  end: number;
}

export interface Rule extends Lines {
  targets: string[];
  needs: string[];
  recipe: string[];
}

interface Variable extends Lines {
  name: string;
  text: string;
}

export interface Makefile {
  rules: Rule[];
  variables: Variable[];
  includes: string[];
}

const ASSIGNMENT = /^(?:(?:export|override)\s+)*([^\s:=#?+!]+)\s*(?::{1,3}|[?+!])?=\s*(.*)/;
const RULE = /^([^:=]+?)\s*::?([^;]*)(?:;(.*))?/;
/** What changes how every recipe runs. */
const FOR_ALL_RECIPES = /^(SHELL|MAKEFLAGS|\.SHELLFLAGS|\.IGNORE|\.ONESHELL|\.DEFAULT_GOAL)$/;

const wordsOf = (text = ''): string[] => text.split(/[\s|]+/).filter(Boolean);

export function readMakefile(text: string): Makefile {
  const makefile: Makefile = { rules: [], variables: [], includes: [] };
  let rule: Rule | undefined;
  let conditions = 0;
  for (const { 0: written, index: start } of text.matchAll(/^define\s[\s\S]*?^endef.*|(?:.*\\\r?\n)*.+/gm)) {
    const end = start + written.length;
    const line = written
      .replace(/\\\r?\n\s*/g, ' ')
      .replace(/[ \t]+/g, ' ')
      .trim();
    const value = line.replace(/ ?(?<!\\)#.*/, '');
    if (value === '') continue;
    // A condition among a recipe's lines is part of it.
    const opens = /^ifn?(eq|def)\b/.test(value) && /^\r?\n\t/.test(text.slice(end, end + 3));
    const isCondition =
      !written.startsWith('\t') && (opens || (conditions > 0 && /^(else|endif)\b/.test(value)));
    if (rule && (written.startsWith('\t') || isCondition)) {
      if (isCondition) conditions += Number(opens) - Number(value === 'endif');
      else rule.recipe.push(line);
      rule.value += `\n${line}`;
      rule.end = end;
      continue;
    }
    rule = undefined;
    conditions = 0;
    const [, name, assigned = ''] =
      /^define (\S+).*\n([\s\S]*)endef/.exec(value) ?? ASSIGNMENT.exec(value) ?? [];
    const [, targets, needs, recipe] = RULE.exec(value) ?? [];
    const included = /^[-s]?include (.*)/.exec(value)?.[1];
    if (included) makefile.includes.push(...wordsOf(included));
    else if (name)
      makefile.variables.push({
        name,
        text: assigned,
        value: value.replace(/ ?([:?+!]*=) ?/, '$1'),
        start,
        end,
      });
    else if (targets) {
      rule = {
        targets: wordsOf(targets),
        needs: wordsOf(needs),
        recipe: recipe ? [recipe] : [],
        value: value.replace(/ ?: ?/, ':'),
        start,
        end,
      };
      makefile.rules.push(rule);
    }
  }
  return makefile;
}

const REFERENCE = /(?<!\$)\$[({]([\w.-]+)[)}]/g;

/** Fills in the variables that the file plainly sets. */
export function expanded(text: string, makefile: Makefile, depth = 3): string {
  return text.replace(REFERENCE, (written, name) => {
    if (name === 'MAKE') return 'make';
    const variable = makefile.variables.findLast((each) => each.name === name);
    return variable && depth > 0 ? expanded(variable.text, makefile, depth - 1) : written;
  });
}

function variablesUsed({ value }: Lines, variables: Map<string, Variable[]>): Set<string> {
  const names = new Set<string>();
  const texts = new Set([value]);
  for (const text of texts) {
    for (const [, name = ''] of text.matchAll(REFERENCE)) {
      names.add(name);
      for (const variable of variables.get(name) ?? []) texts.add(variable.text);
    }
  }
  return names;
}

/** The keys of the parts by which a file that this one includes could change what these rules do. */
export function keysBearingOn(rules: Rule[], makefile: Makefile): string[] {
  const byName = groupBy(makefile.variables, ({ name }) => name);
  const usedToBuild = new Set(
    makefile.rules.filter(builds).flatMap((rule) => [...variablesUsed(rule, byName)]),
  );
  return rules
    .flatMap((rule) => [...rule.targets.map((target) => `${target}:`), ...variablesUsed(rule, byName)])
    .filter((key) => !usedToBuild.has(key))
    .map(overriding);
}

/** No target has a space, so these can stand among the named ones. */
function overriding(key: string): string {
  return `overrides ${key}`;
}

/** Work that adds a source file must change such a rule, and the old one could not build it. */
export function builds({ targets, recipe }: Rule): boolean {
  return (
    targets.some((target) => /^(all|build|install|clean)$|[%./]/.test(target)) ||
    recipe.some((line) => /\$@| -o /.test(line))
  );
}

function layoutOf(text: string, named: string[]): Layout {
  const makefile = readMakefile(text);
  const byName = groupBy(makefile.variables, ({ name }) => name);
  const isCheck = (rule: Rule): boolean =>
    rule.targets.some((target) => isNamedAsCheck(target) && !/[%./]/.test(target)) ||
    (!builds(rule) && rule.targets.some((target) => named.includes(target)));
  const rules = makefile.rules.map((rule) => ({
    rule,
    check: isCheck(rule),
    uses: variablesUsed(rule, byName),
  }));
  const keysOf = (some: typeof rules): string[] =>
    some.flatMap(({ rule }) => rule.targets.map((target) => `${target}:`));
  const everyCheck = keysOf(rules.filter(({ check }) => check));

  const parts = rules.map(({ rule, check }): RangePart => {
    const forAll = rule.targets.some((target) => FOR_ALL_RECIPES.test(target));
    return {
      ...rule,
      key: `${rule.targets.join(' ')}:`,
      kind: check || forAll ? 'script' : undefined,
      affects: forAll ? everyCheck : rule.targets.map((target) => `${target}:`),
      containers: [],
    };
  });
  for (const variable of makefile.variables) {
    const { name, value } = variable;
    const users = rules.filter(({ uses }) => uses.has(name));
    const forAll =
      FOR_ALL_RECIPES.test(name) || (/^export /.test(value) && /TEST|GOFLAGS|NODE_OPTIONS/.test(name));
    const isUsedToCheck = users.length > 0 && users.every(({ check, rule }) => check && !builds(rule));
    const kind = forAll || isUsedToCheck ? 'script' : undefined;
    parts.push({
      ...variable,
      key: name,
      kind,
      affects: forAll ? everyCheck : keysOf(users),
      containers: [],
    });
  }
  const isIncluded = named.some((each) => each.startsWith(overriding('')));
  for (const part of isIncluded ? parts : [])
    if (named.includes(overriding(part.key)) || FOR_ALL_RECIPES.test(part.key.replace(/:$/, '')))
      part.kind = 'configuration';
  return { parts, openings: new Map([['', text.length]]) };
}

export const make: Format = rangeFormat(layoutOf);
