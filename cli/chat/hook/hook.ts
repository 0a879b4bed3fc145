// `pawl check --hook`: notes where each turn of a chat begins, and says whether the agent may end it.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { fingerprint } from '../../../runtime/git/repository/fingerprint';
import {
  commitBuiltOn,
  commitFromBefore,
  type HeadPosition,
  NO_HEAD,
  readHeadPosition,
} from '../../../runtime/git/repository/head-moves';
import { findRepository, type Repository } from '../../../runtime/git/repository/repository';
import { isWorkspaceBusy } from '../../../runtime/owner/workspace-lock';
import { locateStore, realPath, type Store } from '../../../runtime/store/find-store';
import type { Context } from '../../context';
import { refusal } from '../../failure';
import { findPipelines, isFolder } from '../../pipelines/load';
import { type Answer, faultNotice, printAnswer } from './answer';
import { ignoredChecksNotice } from './ignored-checks';
import { type HookInput, readHookInput } from './input';
import { movedBaseNotice } from './moved-base';
import { refusalReason, stillFailing } from './reasons';
import { ChatRecord, type Stop, type Turn } from './records';
import { type HookRequest, verdictOf } from './verdict';

interface Chat {
  folder: string;
  repository: Repository | undefined;
  store: Store;
  turn: ChatRecord<Turn>;
  /** The head at the last prompt, in whichever of the repository's work trees that was. */
  prompted: ChatRecord<HeadPosition>;
  stop: ChatRecord<Stop>;
}

export async function hook(context: Context, request: HookRequest): Promise<number> {
  const input = await readHookInput();
  // The run's own gate judges the stage, and later stages have yet to do their work.
  if (process.env.PAWL_RUN_ID) return printAnswer(context, {});
  const answer = await answerTo(context, input, request).catch((error) => ({ notice: faultNotice(error) }));
  return printAnswer(context, answer, input.fromCopilot);
}

async function answerTo(context: Context, input: HookInput, request: HookRequest): Promise<Answer> {
  const hasFolderFlag = process.cwd() !== context.shellFolder;
  const cwd = realPath(hasFolderFlag ? '.' : (input.cwd ?? '.'));
  if (!isFolder(cwd)) throw refusal('bad-folder', `The agent's folder ${cwd} does not exist.`);
  const repository = findRepository(cwd);
  const store = locateStore(cwd);
  const key = [repository?.top, input.chat];
  const turn = new ChatRecord<Turn>(store, key);
  const began = hasFolderFlag ? undefined : turn.read()?.folder;
  const folder = began !== undefined && isFolder(began) ? began : cwd;
  const stop = new ChatRecord<Stop>(store, [...key, folder, request]);
  const prompted = new ChatRecord<HeadPosition>(store, [input.chat]);
  const chat = { folder, repository, store, turn, prompted, stop };
  return input.event === 'prompt' ? beginTurn(chat) : endTurn(context, chat, input, request);
}

function headOf({ repository }: Chat): Promise<HeadPosition> | HeadPosition {
  return repository ? readHeadPosition(repository) : NO_HEAD;
}

function filesOf({ repository, folder }: Chat): Promise<string> {
  return fingerprint(repository?.top ?? folder);
}

async function beginTurn(chat: Chat): Promise<Answer> {
  const { folder, repository, store } = chat;
  // Such a folder may be a whole home, and is to get no store.
  if (!repository && !existsSync(store.dir) && findPipelines(folder, { deep: false }).length === 0) return {};
  const last = chat.turn.read();
  if (last?.phase === 'working') return {};
  if (last?.phase === 'checking') {
    chat.turn.write({ ...last, phase: 'working' });
    return { notice: "Pawl's last check was cut short. If it ran out of time, raise the hook's time limit." };
  }
  const [now, files] = await Promise.all([headOf(chat), filesOf(chat)]);
  // Unchecked commits are no more accepted than failed ones.
  const head = last?.uncheckedAt === now.commit ? last.head : now;
  chat.turn.write({ id: randomUUID(), folder, head, files, phase: 'working' });
  chat.prompted.write(head);
  if (!last) chat.turn.removeOldRecords();
  return {};
}

/** For an agent that has moved to another work tree since the prompt, and may have committed there. */
async function turnBegunElsewhere(chat: Chat): Promise<Turn | undefined> {
  const { repository, folder } = chat;
  const start = chat.prompted.read();
  if (!repository || !start?.commit) return undefined;
  const now = await headOf(chat);
  const commit = (now.commit && (await commitFromBefore(repository, start, now.commit))) ?? start.commit;
  const head = { ...start, commit, moves: now.moves, promptedAt: start.promptedAt ?? start.commit };
  return { id: randomUUID(), folder, head, files: null, phase: 'working' };
}

async function endTurn(
  context: Context,
  chat: Chat,
  input: HookInput,
  request: HookRequest,
): Promise<Answer> {
  const recorded = chat.turn.read() ?? (await turnBegunElsewhere(chat));
  const mark = (phase: Turn['phase'], uncheckedAt?: string | null): void =>
    recorded && chat.turn.write({ ...recorded, phase, uncheckedAt });
  const stopUnchecked = async (notice: string): Promise<Answer> => {
    mark('stopped', (await headOf(chat)).commit);
    return { notice };
  };
  if (isWorkspaceBusy(chat.store.dir, { path: chat.folder, repository: chat.repository }))
    return stopUnchecked(
      'Pawl did not check the gates, as a run is working on these files. See "pawl status".',
    );
  mark('checking');
  try {
    const answer = await checkStop(context, chat, recorded, input, request);
    if (answer) mark(answer.reason ? 'working' : 'stopped');
    return answer ?? { notice: "Pawl's check was cut short, so the gates were not checked." };
  } catch (error) {
    return stopUnchecked(faultNotice(error));
  }
}

/** Work that failed stays unaccepted, also once it is committed, until a person moves the head between two turns. */
function unacceptedSince(
  last: Stop | undefined,
  turn: Turn | undefined,
  start: HeadPosition,
  continued: boolean,
): HeadPosition {
  const carriesOver = last?.failure && (continued || last.turn === turn?.id || last.head === start.commit);
  return carriesOver ? last.since : start;
}

/** Undefined if the check was cancelled. */
async function checkStop(
  context: Context,
  chat: Chat,
  turn: Turn | undefined,
  { continued }: HookInput,
  request: HookRequest,
): Promise<Answer | undefined> {
  const { repository, folder } = chat;
  const last = chat.stop.read();
  const head = await headOf(chat);
  const since = unacceptedSince(last, turn, turn?.head ?? head, continued);
  const base = request.base ?? (repository ? await commitBuiltOn(repository, since, head) : null);
  // With neither, the folder may have no pipeline and any size.
  const before = last || turn ? await filesOf(chat) : null;
  const unchanged = last !== undefined && last.files !== null && last.files === before && last.base === base;
  const remember = (found: Pick<Stop, 'files' | 'failure' | 'refused'>): void =>
    chat.stop.write({ turn: turn?.id ?? null, since, base, head: head.commit, ...found });
  const moved = async (): Promise<string | undefined> =>
    repository && base !== null
      ? movedBaseNotice(repository, since, base, request.base !== undefined)
      : undefined;
  // Straight after a refusal the checks run again, since the agent may have mended ignored files.
  if (unchanged && !last.refused) {
    remember({ files: last.files, failure: last.failure, refused: false });
    return { notice: last.failure ? stillFailing(last.failure) : await moved() };
  }

  const ignored = repository && !request.clean ? await ignoredChecksNotice(repository, since) : undefined;
  const verdict = await verdictOf(context, request, { folder, repository, base });
  if (verdict.kind === 'cancelled') return undefined;
  const failure = verdict.kind === 'failed' ? verdict.summary : null;
  // What failing checks write is no change by the agent. A pass must not vouch for edits made while it ran.
  const files = failure === null ? before : await filesOf(chat);
  remember({ files, failure, refused: failure !== null && !unchanged });
  if (verdict.kind === 'passed')
    return { notice: [await moved(), ignored, verdict.notice].filter(Boolean).join(' ') };
  if (unchanged) return { notice: stillFailing(verdict.summary) };
  return { reason: refusalReason(verdict, !continued && turn !== undefined && turn.files === before) };
}
