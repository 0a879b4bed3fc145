// Runs Pawl with no more rights to files than their modes give, also when the tests run as root.
import { CLI, startProgram } from './pawl';

const DROP = '-dac_override,-dac_read_search,-fowner';

export function pawlWithoutRoot(project, ...args) {
  const prefix = process.getuid() === 0 ? ['setpriv', `--bounding-set=${DROP}`, `--inh-caps=${DROP}`] : [];
  const [program, ...rest] = [...prefix, process.execPath, CLI, ...args];
  return startProgram(program, rest, project, { ...process.env, ...project.env }).done;
}
