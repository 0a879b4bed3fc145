// One act on a worker: it is fetched, done by the ordinary runner, and reported.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Json } from '../../../compiler/plan';
import { messageOf, problem } from '../../errors';
import type { Checkpoints } from '../../git/checkpoints/checkpoints';
import { EMPTY_TREE } from '../../git/plumbing/trees';
import type { ActStart, AgentListener, AnswerCall, Done, Runner } from '../../runner/runner';
import type { Secrets } from '../../runner/secrets/secrets';
import { attemptPath, filesAt, findSecret, readablePaths, saveFiles } from '../../runner/temporal/folders';
import { attemptsToken, inlineIfSmall, type Waiting, withReplaced } from '../../runner/temporal/parcels';
import {
  jobOf,
  type Order,
  type OwnerCall,
  type Parcel,
  type Posted,
  type Progress,
  type Report,
  type Sent,
  type WorkerAct,
} from '../../runner/temporal/protocol';
import { hookLogFile } from '../../store/layout';
import { namesIn } from '../../system/list-folder';
import type { Home } from './home';
import { Outbox } from './outbox';
import { type Site, secretsFor } from './site';

export interface Surroundings {
  home: Home;
  /** Sends a message on the session's ref, with the trees that it names. */
  send(message: unknown, trees: Record<string, string | null | undefined>, waiting: Waiting): Promise<Parcel>;
  /** Resolves once the session has a slot. */
  wake(signal: AbortSignal, onWait: () => void): Promise<void>;
  heartbeat(progress: Progress): void;
  /** Aborted when the work must end, and when nothing may be sent any more. */
  stopped: AbortSignal;
  abandoned: AbortSignal;
}

/** The calls at which the owner takes no checkpoint. */
const WITHOUT_FILES = [
  'opened',
  'cost',
  'tokens',
  'notice',
  'step-begin',
  'step-failed',
  'state-get',
  'usage',
];

export class RunningAct {
  readonly outbox: Outbox;
  readonly waiting: Waiting;
  private readonly broken = new AbortController();
  private readonly signal: AbortSignal;
  /** The files that the owner was last told of. */
  private sentTree: string | undefined;
  private context: { order: Order; site: Site; secrets: Secrets; files?: Checkpoints } | undefined;

  constructor(private readonly around: Surroundings) {
    const signal = AbortSignal.any([around.stopped, around.abandoned, this.broken.signal]);
    this.signal = signal;
    this.outbox = new Outbox({
      signal,
      heartbeat: around.heartbeat,
      pack: (call) => this.pack(call),
      resume: () => this.wake(),
      fail: (error) => this.broken.abort(error),
    });
    const onWait = (cause: string | undefined): void => {
      this.outbox.progress.waiting = cause;
    };
    this.waiting = { signal: around.abandoned, onWait };
  }

  async perform(order: Order, site: Site): Promise<Parcel> {
    const secrets = secretsFor(order.worktree);
    this.context = { order, site, secrets };
    this.sentTree = order.tree ?? undefined;
    const done = await this.attempt(order, site, secrets).catch((error): Partial<Report> => {
      site.tree = undefined;
      return this.signal.aborted && error === this.around.stopped.reason
        ? {}
        : { outcome: { failed: secrets.mask(messageOf(error)) } };
    });
    await this.outbox.finish();
    return this.report(order, site, secrets, done).catch((error) =>
      Promise.reject(new Error(secrets.mask(messageOf(error)))),
    );
  }

  /** An answer that names the owner's folders names this machine's. */
  answer(number: number, answer: Json): void {
    this.outbox.answer(number, this.inward(answer));
  }

  private async attempt(order: Order, site: Site, secrets: Secrets): Promise<Partial<Report>> {
    const { signal, outbox } = this;
    const act = this.inward(order.act);
    const missing = missingSecrets(order, secrets);
    if (missing.length > 0) throw problem('worker-lacks-secret', { names: missing });
    await this.wake();
    const ready = await site.prepare(order, secrets, outbox.observe, signal);
    if (typeof ready !== 'object') return { outcome: ready === undefined ? undefined : { failed: ready } };
    const { runner, files, leftBehind } = ready;
    if (!act) return { outcome: { result: null }, tree: ready.tree };
    this.context = { order, site, secrets, files };
    const done = await this.run(runner, act, { tree: ready.tree, signal });
    this.broken.signal.throwIfAborted();
    // A judge that was stopped has not looked at the files.
    const tree = (!signal.aborted && done?.tree) || (await files.snapshot());
    site.tree = tree;
    if (!done) return { tree };
    if (act.type !== 'work' && act.type !== 'prompt') return { outcome: { result: done.result }, tree };
    for (const message of await leftBehind.warnings(act.stage))
      outbox.post({ type: 'notice', level: 'warning', message: secrets.mask(message) });
    const unmerged = await leftBehind.whyNotMerged(tree);
    return { outcome: { result: done.result }, tree, unmerged: unmerged && secrets.mask(unmerged) };
  }

  private wake(): Promise<void> {
    const who = this.context?.order.act ? `Stage ${this.context.order.act.stage}` : 'A stage';
    const message = `${who} waits for a free slot on the worker that has its worktree.`;
    return this.around.wake(this.signal, () => this.outbox.post({ type: 'notice', level: 'info', message }));
  }

  private async run(runner: Runner, act: WorkerAct, start: ActStart): Promise<Done<unknown> | undefined> {
    const { outbox } = this;
    const answer: AnswerCall = async (call, written) => {
      if ('once' in call && call.once) throw problem('once-on-worker', { step: call.name });
      return outbox.ask({ type: 'stage', call, written });
    };
    const listener: AgentListener = {
      opened: async (conversation) => (await outbox.ask({ type: 'opened', conversation })) === true,
      permit: (tool) => outbox.ask({ type: 'permit', tool }) as Promise<boolean | undefined>,
      toolFinished: (title, othersRunning) => outbox.post({ type: 'tool-finished', title, othersRunning }),
      costReported: (total) => outbox.post({ type: 'cost', total }),
      tokensReported: (count) => outbox.post({ type: 'tokens', count }),
    };
    switch (act.type) {
      case 'work':
        return runner.work(act, start, answer);
      case 'prompt':
        return runner.prompt(act, start, answer, listener);
      case 'check':
        return runner.check(act, start);
      case 'judge':
        return runner.judge(act, start);
      case 'requirements':
        return { result: await runner.requirements(act, start), tree: start.tree };
    }
  }

  private async pack(given: OwnerCall): Promise<Sent<Posted>> {
    const call = this.outward(given);
    const send = (posted: Posted): Promise<Parcel> =>
      this.around.send(posted, { files: posted.tree }, this.waiting);
    const wanted = !WITHOUT_FILES.includes(call.type === 'stage' ? call.call.type : call.type);
    // Nothing is saved while the work is being ended, since its files may be half written.
    const tree = wanted && !this.signal.aborted ? await this.context?.files?.snapshot() : undefined;
    // A secret in a file keeps this checkpoint here. The work may yet remove it.
    if (tree && tree !== this.sentTree && !(await this.secretIn(tree))) {
      this.sentTree = tree;
      return { parcel: await send({ call, tree }) };
    }
    return inlineIfSmall({ call }, () => send({ call }));
  }

  private async report(order: Order, site: Site, secrets: Secrets, done: Partial<Report>): Promise<Parcel> {
    const { objects } = this.around.home;
    const job = jobOf(order.act);
    const attempt = job && attemptPath(job);
    const logs = logsOf(site.dir, attempt);
    const { files, leftOut } = filesAt(site.dir, attempt && !job.recheck ? readablePaths(attempt) : []);
    for (const path of leftOut) {
      const message = `The artifact ${secrets.mask(path)} cannot come back from a worker. Put it in an archive.`;
      this.outbox.post({ type: 'notice', level: 'warning', message });
    }
    await this.outbox.finish();
    let folders = await saveFiles(objects, site.dir, [...logs, ...files]);
    const secret =
      (await this.secretIn(done.tree ?? null)) ?? (await findSecret(objects, secrets, EMPTY_TREE, folders));
    if (secret) {
      folders = await saveFiles(objects, site.dir, logs);
      if (await findSecret(objects, secrets, EMPTY_TREE, folders)) folders = null;
    }
    const ending = secret
      ? { outcome: { failed: `${secret} Have the work remove it, or keep it in an ignored file.` } }
      : done;
    const report: Report = {
      ...this.outbox.progress,
      tree: null,
      ...this.outward(ending),
      folders,
      logSizes: order.logSizes,
    };
    const parcel = await this.around.send(report, { files: report.tree, folders }, this.waiting);
    // The owner has them now, so the next act sends only what it adds.
    for (const log of logs) rmSync(join(site.dir, log), { force: true });
    return parcel;
  }

  private async secretIn(tree: string | null): Promise<string | undefined> {
    if (!this.context) return undefined;
    const { order, secrets } = this.context;
    return findSecret(this.around.home.objects, secrets, order.tree ?? order.worktree.from, tree);
  }

  private inward<T>(value: T): T {
    const { order, site } = this.context ?? {};
    return order && site
      ? withReplaced(value, [attemptsToken(order.worktree.mark)], join(site.dir, 'attempts'))
      : value;
  }

  private outward<T>(value: T): T {
    const { order, site } = this.context ?? {};
    return order && site
      ? withReplaced(value, [join(site.dir, 'attempts')], attemptsToken(order.worktree.mark))
      : value;
  }
}

/** Those that the act names, and those of other stages whose values it is to be given. */
function missingSecrets({ act, worktree }: Order, { missing }: Secrets): string[] {
  const named = [...worktree.setUpSecrets, ...(jobOf(act)?.secrets ?? [])];
  const given = JSON.stringify([jobOf(act)?.command, jobOf(act)?.env, worktree.setUp]);
  return missing.filter((name) => named.includes(name) || given.includes(`***${name}:${worktree.mark}`));
}

function logsOf(dir: string, attempt: string | undefined): string[] {
  const names = attempt ? namesIn(join(dir, attempt)) : [];
  const logs = names.filter((name) => name.endsWith('.log')).map((name) => `${attempt}/${name}`);
  return filesAt(dir, [hookLogFile('', 'setup'), ...logs]).files;
}
