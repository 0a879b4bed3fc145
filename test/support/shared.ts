// Clones of one project that share runs through `origin`, which is `git daemon` on loopback.
import { gitDaemon } from './git-server';
import { Project, project } from './project';
import { folder } from './scratch';

export const ORIGIN = ['--remote', 'origin'];

export async function sharedProject(pipeline, files = {}) {
  const remote = await gitDaemon();
  const home = project(pipeline, files);
  home.git('push', '-q', remote.bare.dir, 'main');
  home.git('remote', 'add', 'origin', remote.url);
  /** Its stages leave their trace where those of `home` do. */
  const clone = (...flags) => {
    const other = new Project(folder().dir, home.out);
    // The server is in this process, which a synchronous git would keep from answering.
    other.git('clone', '-q', ...flags, `file://${remote.bare.dir}`, '.');
    other.git('remote', 'set-url', 'origin', remote.url);
    return other;
  };
  /** What the remote's journal holds. */
  const pushed = (run) => {
    const found = remote.bare.git('for-each-ref', `refs/pawl/runs/${run}`);
    return found && remote.bare.git('grep', '-h', '"events"', `refs/pawl/runs/${run}`, '--', 'content');
  };
  return { remote, home, clone, pushed };
}

/** Two clones whose `origin` is a bare repository on disk. */
export function clonesOnDisk(pipeline, files = {}) {
  const [there, bare] = [project(pipeline, files), folder()];
  bare.git('clone', '-q', '--bare', there.dir, '.');
  there.git('remote', 'add', 'origin', bare.dir);
  const here = new Project(folder().dir, there.out);
  here.git('clone', '-q', bare.dir, '.');
  return { there, here, bare };
}
