// A spec may have tests written before the code, so that for a while they are meant to fail.
import type { Section, Task } from '../specs/tasks';

export interface TestsFirst {
  /** The tasks that write such tests. */
  writers: Set<Task>;
  /** The tasks after which the tests may still fail. */
  failing: Set<Task>;
}

const TESTS_HEADING = /^\W{0,4}Tests\b/i;
const ABOUT_TESTS = /test|spec\b|prueba|тест|テスト|测试|테스트/i;
const RED =
  /[([]RED[)\]]|^\W{0,4}(?:RED|Red)\W{0,3}(?:[:–—]|- )|\b(?:RED|[Rr]ed) (?:[Pp]hase|[Ss]tep|[Tt]ests?)\b|TDD\W{1,3}(?:RED|[Rr]ed)\b(?!-)|[:–—-] RED$|🔴/m;
const GREEN =
  /[([]GREEN[)\]]|^\W{0,4}(?:GREEN|Green)\W{0,3}(?:[:–—]|- )|\b(?:GREEN|[Gg]reen) (?:[Pp]hase|[Ss]tep)\b|[:–—-] GREEN$|🟢/;
const SUBJECT = String.raw`\b(?:tests?|specs?|they|them|these|suite)\b`;
/** What follows "fail" where it is the code under test that fails, as in "fails with an error when …". */
const ON_BAD_INPUT = String.raw`(?! (?:when|if|for|fast|closed|gracefully)\b)`;
const MEANT_TO_FAIL = new RegExp(
  [
    String.raw`${SUBJECT}[^.\n]{0,40}\b(?:must|should|will|to) (?:\w+ ){0,3}(?:fail|be red)\b${ON_BAD_INPUT}`,
    String.raw`\b(?:confirm|verify|ensure|check|watch|see|make sure)\b(?: that)?(?: \w+){0,3} (?:tests?|they|them|it) (?:fails?|are red|is red)\b${ON_BAD_INPUT}`,
    String.raw`\b(?:add|write|create|commit|start with)\b[^.\n]{0,30}\bfailing\b[^.\n]{0,30}\b(?:tests?|specs?|cases?)\b`,
    String.raw`^\W{0,4}failing (?:\w+ )?tests?\b|${SUBJECT} that (?:\w+ )?fails?\b${ON_BAD_INPUT}`,
    String.raw`\bexpect\w*\b[^.\n]{0,30}\btests? fails?\b|\bexpected to fail\b|\((?:must|should|will) fail\b`,
    String.raw`\bfail(?:s|ing)? (?:first|at first|initially|for now|until|before (?:the )?(?:impl|fix|code)|on (?:the )?(?:unfixed|current))`,
    String.raw`\btests?[ -]first\b|\btests?\b[^.\n]{0,30}\bbefore (?:the )?(?:implement|fix)`,
    String.raw`\bdeben? fallar\b|\bdevem? falhar\b|\bdoi(?:ven)?t échouer|\bfehlschlagen\b|должн\S{0,2} (?:упасть|падать)`,
    '失敗するテスト|テスト[^。\\n]{0,20}失敗(?:すること|を確認)|失败的测试|测试[^。\\n]{0,20}(?:应该?|必须|预期)失败|실패하는 테스트',
  ].join('|'),
  'im',
);

/** `tasks` are in the order of the work. Ticked ones count too: their tests exist, and fail until the code is written. */
export function testsFirst(tasks: Task[], waves: Task[][]): TestsFirst {
  const writers = writersOf(tasks);
  const isCode = (task: Task): boolean => !writers.has(task) && !task.optional && !task.checkpoint;
  const code = tasks.filter(isCode);
  // A phase ends at its last included coding task, or else at its last coding task.
  const ends = new Map([...code, ...waves.flat().filter(isCode)].map((task) => [task.sections[0], task]));
  const endsGreen = new Set(code.filter((task, at) => isGreen(task) && !isGreen(code[at + 1])));
  const inParallel = new Map(
    waves.flatMap((wave) => (wave.length > 1 ? wave.map((task) => [task, wave] as const) : [])),
  );
  const failing = new Set<Task>();
  /** The writers whose tests may still fail. */
  let open: Task[] = [];
  for (const task of tasks) {
    if (writers.has(task)) open.push(task);
    if (open.length === 0) continue;
    // A task in a worktree lacks the code of those beside it.
    const beside = inParallel.get(task);
    if (beside && !failing.has(task)) for (const each of beside) failing.add(each);
    if (isGreen(task) && open.length > 1) open.shift();
    else if (endsGreen.has(task)) open = [];
    // Tests with a phase to themselves may be for the code of any later phase.
    if (task === code.at(-1)) open = [];
    else if (task === ends.get(task.sections[0]))
      open = open.filter(({ sections }) => sections[0] !== task.sections[0]);
    if (open.length > 0) failing.add(task);
  }
  return { writers, failing };
}

function isGreen(task: Task | undefined): boolean {
  return task !== undefined && GREEN.test(task.title);
}

function saysSo(text: string): boolean {
  return RED.test(text) || MEANT_TO_FAIL.test(text);
}

function writersOf(tasks: Task[]): Set<Task> {
  const writers = new Set<Task>();
  const coded = new Set<Section | undefined>();
  const said = new Map<Section, boolean>();
  const saidAbove = (section: Section): boolean => {
    if (!said.has(section)) said.set(section, saysSo([section.title, ...section.notes].join('\n')));
    return said.get(section) === true;
  };
  for (const task of tasks.filter(({ checkpoint }) => !checkpoint)) {
    const { title, details, sections, parent } = task;
    // A heading of tests leads its phase, or the whole file.
    const leads = sections.some(
      (each, depth) =>
        TESTS_HEADING.test(each.title) && (depth > 0 ? !coded.has(sections[0]) : coded.size === 0),
    );
    const inherits = ABOUT_TESTS.test(title) && (sections.some(saidAbove) || saysSo(parent?.title ?? ''));
    if (!isGreen(task) && (leads || inherits || saysSo(`${title}\n${details}`))) writers.add(task);
    else coded.add(sections[0]);
  }
  return writers;
}
