// Reads OpenSpec: each requirement's own sentence, and each of its scenarios. Ids come from names, not positions.
import type { Span } from '../files/source';
import { slug, slugsFor } from './ids';
import { dropStart, type PlainText, plainText, withoutHidden } from './markdown';
import { type Block, blocksOf, type OutlineLine, readOutline } from './outline';
import { type Reading, type Requirement, requirement, type SpecFile } from './reading';
import { isCriteriaHeading, namesGroup } from './sections';
import { findUnread } from './unread';

// OpenSpec takes a heading with no space after its marks, which Markdown does not.
const REQUIREMENT = /^(?:###)?Requirement ?[:：] ?/i;
const SCENARIO = /^(?:####)?Scenario ?[:：] ?/i;
const DELTA = /^(ADDED|MODIFIED|REMOVED|RENAMED) Requirements$/i;
/** How REMOVED and RENAMED name a requirement in a list. */
const MENTION = /^(?:(FROM|TO): ?)?`?### ?Requirement: ?(.+?)`?$/i;
/** The last part of the id of a requirement's own sentence. The part before it names the whole requirement. */
const SENTENCE = 'requirement';
const ADVICE = 'Put it under a "### Requirement: Name" or "#### Scenario: Name" heading.';

export function isOpenSpec({ text }: SpecFile): boolean {
  const headings = [...withoutHidden(text).matchAll(/^ {0,3}#{2,4}(?!#)(.*)/gm)].map(([, title = '']) =>
    title.trim(),
  );
  // Some Spec Kit specs end with changes in OpenSpec's form, and keep their stories and labels.
  if (headings.some(namesGroup)) return false;
  const has = (pattern: RegExp): boolean => headings.some((title) => pattern.test(title));
  if (has(REQUIREMENT)) return has(DELTA) || has(SCENARIO) || !headings.some(isCriteriaHeading);
  return headings.some((title) => DELTA.test(title) && /^[A-Z]{5}/.test(title));
}

/** The folders between `specs` and `spec.md`, which are the same in a change and in the spec that it changes. */
export function capabilityOf({ name }: SpecFile): string | undefined {
  const folders = /^(?:.*\/)?specs\/(.+)\/spec\.md$/i.exec(name)?.[1];
  return folders && slug(folders);
}

export function readOpenSpec({ text }: SpecFile): Reading {
  const outline = readOutline(text);
  const { file, lines } = outline;
  const gone = lines.filter((line) => deltaOf(line) === 'REMOVED');
  const renaming = lines.filter((line) => deltaOf(line) === 'RENAMED' && MENTION.test(line.text));
  const blocks = blocksOf(lines, endsRequirement).filter(
    ({ head }) => isRequirement(head) && deltaOf(head) !== 'REMOVED',
  );
  const names = blocks.map(({ head }) => nameOf(head));
  const slugOf = slugsFor(names);
  const formerNames = formerNamesIn(renaming);
  const taken = new Set(names.map(slug));

  const criteria = blocks.flatMap((block) => {
    const name = nameOf(block.head);
    const former = formerNames.get(slug(name));
    // A renamed requirement keeps its id, unless another has taken its old name.
    const group = former === undefined || taken.has(former) ? slugOf(name) : former;
    return criteriaOf(file, block, group, slugOf(name));
  });
  const removed = gone.flatMap((line) =>
    isRequirement(line) ? nameOf(line) : (MENTION.exec(line.text)?.[2] ?? []),
  );
  const accounted: Span[] = [...gone, ...renaming, ...blocks.flatMap(({ head, body }) => [head, ...body])];
  const isChange = lines.some((line) => deltaOf(line) !== undefined);
  return {
    criteria,
    unread: findUnread(text, outline, accounted, ADVICE),
    ...(isChange && { replaces: [...removed.map(slug), ...criteria.flatMap(({ group }) => group ?? [])] }),
  };
}

function isRequirement({ kind, text, code }: OutlineLine): boolean {
  return !code && (kind === 'heading' || text.startsWith('#')) && REQUIREMENT.test(text);
}

function startsScenario({ kind, text, depth }: OutlineLine): boolean {
  return (
    (kind === 'heading' && depth === 4) || ((kind === 'heading' || text[0] === '#') && SCENARIO.test(text))
  );
}

function endsRequirement(line: OutlineLine): boolean {
  return isRequirement(line) || (line.kind === 'heading' && line.depth <= 3 && !startsScenario(line));
}

function deltaOf({ headings }: OutlineLine): string | undefined {
  return headings.flatMap(({ text }) => DELTA.exec(text)?.[1]?.toUpperCase() ?? []).at(-1);
}

function nameOf({ text }: OutlineLine): string {
  return text.replace(REQUIREMENT, '').replace(SCENARIO, '');
}

/** The slug of each old name, by that of the new one. */
function formerNamesIn(lines: OutlineLine[]): Map<string, string> {
  const former = new Map<string, string>();
  let from: string | undefined;
  for (const { text } of lines) {
    const [, side = '', name = ''] = MENTION.exec(text) ?? [];
    if (side.toUpperCase() === 'TO' && from !== undefined) former.set(slug(name), from);
    from = side.toUpperCase() === 'FROM' ? slug(name) : undefined;
  }
  return former;
}

/** `renamed` is the slug of the requirement's present name, which a ref may use too. */
function criteriaOf(file: string, { head, body }: Block, group: string, renamed: string): Requirement[] {
  const scenarios = blocksOf(body, startsScenario);
  const sentence = body.slice(0, scenarios[0] ? body.indexOf(scenarios[0].head) : undefined);
  const slugOf = slugsFor(scenarios.map((scenario) => nameOf(scenario.head)));
  const criterion = (plain: PlainText, last: string, form: Requirement['form']): Requirement =>
    requirement(plain, {
      id: `${group}.${last}`,
      group,
      title: nameOf(head),
      aliases: renamed === group ? [] : [renamed, `${renamed}.${last}`],
      form,
    });
  const named = (first: OutlineLine, rest: OutlineLine[]): PlainText =>
    dropStart(plainText(file, [first, ...rest]), first.text.length - nameOf(first).length);
  return [
    criterion(sentence.length > 0 ? plainText(file, sentence) : named(head, []), SENTENCE, 'any'),
    ...scenarios.map((each) => criterion(named(each.head, each.body), slugOf(nameOf(each.head)), 'scenario')),
  ];
}
