// Classifies a spec's headings: which hold criteria, which name a requirement, which are out of scope.

/** A requirement or a user story. */
export interface Group {
  id: string;
  title: string;
}

export interface Section {
  level: number;
  /** What this heading itself announces. */
  holds: 'criteria' | 'requirements' | 'group' | 'other';
  /** At or below a heading of acceptance criteria. */
  accepting: boolean;
  /** At or below a heading of requirements or criteria. */
  requiring: boolean;
  /** At or below a heading of what is not asked for, such as the defect of a bugfix. */
  excluded: boolean;
  group: Group | null;
}

export const TOP: Section = {
  level: 0,
  holds: 'other',
  accepting: false,
  requiring: false,
  excluded: false,
  group: null,
};

const NUMBER = '(\\d{1,6}(?:\\.\\d{1,6}){0,5}[a-z]?)(?![a-z\\d])';
const STORY = new RegExp(`^(?:user story|story|US)[ -]?${NUMBER}`, 'i');
const REQUIREMENT = new RegExp(
  `^(?:requirement|requisito|requerimiento|exigence|anforderung|требование|要件|要求|需求|요구 ?사항|REQ|FR|R)[ #-]{0,2}${NUMBER}`,
  'i',
);
const CODED_HEADING = /^((?:[A-Z]{1,8}-){1,3}\d{1,6}(?:\.\d{1,6}){0,5})(?![a-z\d])/;
const NUMBERED = new RegExp(`^${NUMBER}[.):]? `);
const USER_STORY =
  /^(?:user story|objective|ユーザーストーリー|目的|用户故事) ?[:：] ?|^(?=As an? |I want |So that )/i;

const CRITERIA =
  /^(?:acceptance (?:criteri|scenario|test)|success criteria|measurable outcomes|(?:expected|unchanged) behaviou?r|crit[eéè]r\S{1,4} d|akzeptanzkriterien|受け?入れ?(?:基準|条件)|验收|驗收|(?:수용|인수|승인) ?(?:기준|조건))/i;
const REQUIREMENTS = /\brequirements\b|\brequisitos\b|anforderungen|exigences|要件|需求|요구 ?사항/i;
const TASKS = /^\W*(?:implementation )?(?:tasks|tareas|tarefas|tâches|aufgaben)\b|^(?:タスク|任务)/i;
const EXCLUDED =
  /^(?:non[- ]?(?:goals|requirements)|out[- ]of[- ]scope|current behaviou?r|glossary|clarifications|open questions|key entities|対象外|用語集)(?: ?[(:]|$)|(?:acceptance checklist|quick guidelines)/i;

export function isCriteriaHeading(title: string): boolean {
  return CRITERIA.test(title);
}

export function isTasksHeading(title: string): boolean {
  return TASKS.test(title);
}

export function namesGroup(title: string): boolean {
  return STORY.test(title) || REQUIREMENT.test(title);
}

export function isExcludedHeading(title: string): boolean {
  return EXCLUDED.test(topicOf(title));
}

/** Whether it is an "As a …, I want …". */
export function isUserStory(text: string): boolean {
  return USER_STORY.test(text);
}

/** A heading without the number or symbol before it. */
export function topicOf(title: string): string {
  return title.replace(NUMBERED, '').replace(/^[^\p{L}\d]+/u, '');
}

/** `other` is the group that the heading starts, if it names one in words that are not known here. */
export function openSection(parent: Section, level: number, title: string, other?: Group): Section {
  const topic = topicOf(title);
  const group = readGroup(title, topic, parent) ?? other ?? null;
  const criteria = !group && CRITERIA.test(topic);
  // A title such as "Requirements Document" does not count, since the introduction is under it too.
  const requirements = !group && REQUIREMENTS.test(topic) && (level > 1 || !topic.includes(' '));
  return {
    level,
    holds: group ? 'group' : criteria ? 'criteria' : requirements ? 'requirements' : 'other',
    accepting: criteria || (parent.accepting && !group),
    requiring: parent.requiring || criteria || group !== null || (requirements && level > 1),
    excluded: !group ? parent.excluded || EXCLUDED.test(topic) : parent.excluded && !namesGroup(topic),
    group: group ?? parent.group,
  };
}

function readGroup(title: string, topic: string, { requiring, accepting }: Section): Group | null {
  const story = STORY.exec(topic);
  const match =
    story ??
    REQUIREMENT.exec(topic) ??
    (requiring ? CODED_HEADING.exec(topic) : null) ??
    (requiring && !accepting && !CRITERIA.test(topic) ? NUMBERED.exec(title) : null);
  if (!match) return null;
  return {
    id: `${story ? 'US' : ''}${match[1]}`,
    title: match.input.slice(match[0].length).replace(/^[\s:：.–—-]+/, ''),
  };
}
