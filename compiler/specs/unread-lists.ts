// Finds the plain lists that no reader took. Under a heading that is not understood, any list may be a demand.
import type { OutlineLine } from './outline';
import type { Unread } from './reading';
import { isExcludedHeading, isUserStory, topicOf } from './sections';

/** Headings of what explains the work, or records it, and so asks for nothing. */
const BACKGROUND = new RegExp(
  [
    // A heading's last word says what it is: "Review notes" is background, and "Notes page" is not.
    String.raw`\b(?:notes?|summary|overview|introduction|background|context|purpose|why|assumptions?|references?|status)\W*$`,
    String.raw`\b(?:definitions|terminology|examples?|risks?|change ?log|conventions|problem statement|user value)\W*$`,
    '^(?:format:|implementation strategy|related |future |notas? |notas?$|gloss?[aá]rio|glossa[ir]|introdu[cç]|resum[eo])',
    '(?:概要|背景|はじめに|目的|備考|参考|リスク|概述|简介|备注|术语|개요|배경|용어)$|^関連',
  ].join('|'),
  'i',
);
const LONGEST_TITLE = 100;

/** One finding for each list. `isTaken` tells whether a line is read or reported already. */
export function findUnreadLists(
  lines: OutlineLine[],
  isTaken: (line: OutlineLine) => boolean,
  advice: string,
): Unread[] {
  const found: Unread[] = [];
  let open: Unread | undefined;
  /** The line of prose that leads into the list, which may serve as its heading. */
  let lead = '';
  /** The indent of the last item that was taken. Deeper items are a part of it. */
  let margin = Infinity;
  for (const line of lines) {
    const { kind, depth, start, end, text } = line;
    if (line.code || (kind !== 'heading' && depth > margin + 1)) continue;
    const isItem = kind === 'bullet' || kind === 'numbered';
    const taken = isTaken(line) || line.box || isUserStory(text);
    if (kind === 'prose' && line.adjacent && open && !taken) continue;
    margin = isItem && taken ? depth : Infinity;
    if (!isItem) lead = kind === 'prose' && /[:：]$|^[^.。]{1,40}$/.test(text) ? text : '';
    if (!isItem || taken) open = undefined;
    else if (open) open.end = end;
    else if (text !== '' && !isBackground(line, lead)) {
      const title = line.headings.at(-1)?.text.slice(0, LONGEST_TITLE);
      open = {
        start,
        end,
        text: `the list${title ? ` under "${title}"` : ''} that starts: ${text}`,
        advice: `It is a plain list, in no place that is known to hold criteria. ${advice}`,
      };
      found.push(open);
    }
  }
  return found;
}

function isBackground({ headings }: OutlineLine, lead: string): boolean {
  // The file's title names the feature, which may well be called "Notes".
  const titles = [...headings.filter(({ depth }) => depth > 1).map(({ text }) => text), lead];
  return titles
    .map((title) => title.slice(0, LONGEST_TITLE))
    .some((title) => isExcludedHeading(title) || BACKGROUND.test(topicOf(title)));
}
