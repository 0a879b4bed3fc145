// Short requests to a container engine, through its command line.
import { execFile } from 'node:child_process';
import { parse } from 'node:path';

/** In the order that they are tried. */
export const ENGINES = ['docker', 'podman'] as const;
export type EngineName = (typeof ENGINES)[number];

export type EngineAnswer = { ok: true; output: string } | { ok: false; cause: string };

const TIMEOUT_S = 30;

export function isEngineName(name: unknown): name is EngineName {
  return ENGINES.some((known) => known === name);
}

export function askEngine(engine: EngineName, args: string[]): Promise<EngineAnswer> {
  const options = {
    // The folder that Pawl was started in may have gone.
    cwd: parse(process.execPath).root,
    timeout: TIMEOUT_S * 1000,
    killSignal: 'SIGKILL',
    windowsHide: true,
  } as const;
  return new Promise((resolve) => {
    execFile(engine, args, options, (error, output, errors) => {
      if (!error) return resolve({ ok: true, output });
      if (error.code === 'ENOENT') return resolve({ ok: false, cause: 'it is not on the PATH' });
      if (error.killed) return resolve({ ok: false, cause: `it gave no answer in ${TIMEOUT_S} s` });
      resolve({ ok: false, cause: complaintIn(errors) || `it ended with ${error.code ?? error.signal}` });
    });
  });
}

/** An engine ends with its reason, which Docker follows with a pointer to its help. */
export function complaintIn(output: string): string {
  const lines = output.split(/[\r\n]+/).filter((line) => line.trim() && !line.includes(' --help'));
  return (lines.at(-1) ?? '').trim().replace(/\.$/, '');
}
