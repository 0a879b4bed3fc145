// Work that stays in the middle until a test lets it go, and a way to find the run's owner meanwhile.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { until } from '../../support/pawl';
import { folder } from '../../support/scratch';

const ps = (field, pid) =>
  execFileSync('ps', ['-ww', '-o', `${field}=`, '-p', String(pid)], { encoding: 'utf8' }).trim();

export const parentOf = (pid) => Number(ps('ppid', pid));

/** The arguments of each `pawl logs` that follows this run. */
export function followersOf(run) {
  const all = execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' }).split('\n');
  return all.filter((args) => args.includes('cli.js logs --follow') && args.endsWith(`-- ${run}`));
}

export function held() {
  const signals = folder({ hold: '' });
  const [pid, hold] = [signals.path('pid'), signals.path('hold')];
  return {
    script: `echo $$ > ${pid}; while test -e ${hold}; do sleep 0.1; done`,
    release: () => rmSync(hold),
    /** The nearest ancestor of the work that is Pawl's command line. */
    async owner() {
      let ancestor = await until(() => signals.has('pid') && signals.read('pid').trim());
      while (!/dist\/cli\.js (run|resume|reject) /.test(ps('args', ancestor))) ancestor = parentOf(ancestor);
      return Number(ancestor);
    },
  };
}
