// Runs a job's command in its image.

import { join, parse } from 'node:path';
import type { Job } from '../../core/actions';
import { PawlError } from '../../errors';
import { RAW_FILES } from '../../store/unmasked';
import type { Commands, Logged } from '../commands';
import type { Exit, LaunchRequest } from '../processes/launcher';
import { nulByte } from '../processes/start-failure';
import { newContainer } from './clean-up';
import { complaintIn } from './engine';
import { type Engine, findEngine } from './find-engine';
import { ContainerFiles, type Mount, mountOption, sharedFolders } from './set-up';

const COMPLAINT_BYTES = 4096;

/** A job in a container gets none of this machine's variables, and a launcher that goes inside. */
export function inContainer(commands: Commands, job: Job, image: string): Logged['via'] {
  const fromFiles = commands.shared.envFiles.open.filter((name) => name !== 'PATH');
  const given = ['PAWL_RUN_ID', 'PAWL_RUN_DIR', ...fromFiles, ...job.secrets];
  return {
    environment: Object.fromEntries(
      Object.entries(commands.shared.environment).filter(([name]) => given.includes(name)),
    ),
    launcher: { run: (request) => runInside(commands, job, commands.secrets.unseal(image), request) },
  };
}

async function runInside(commands: Commands, job: Job, image: string, request: LaunchRequest): Promise<Exit> {
  const { command, env, cwd } = request;
  const flaw = nulByte({ argv: 'argv' in command ? command.argv : [], env: { ...env, cwd }, cwd });
  if (flaw) return { kind: 'not-started', message: flaw };
  const { shared, directory, linked } = commands;
  try {
    shared.engine ??= await findEngine(job.stage);
  } catch (error) {
    if (error instanceof PawlError) return { kind: 'not-started', message: error.message };
    throw error;
  }
  const container = newContainer(shared.engine.name);
  const containerFiles = new ContainerFiles(join(commands.attemptFolder(job), RAW_FILES.container));
  try {
    const mounts = [...sharedFolders(directory, shared.runDir, linked), ...containerFiles.mounts];
    let said = Buffer.alloc(0);
    const exit = await commands.shared.launcher.run({
      ...request,
      command: { argv: runCommand(shared.engine, container.name, mounts, image) },
      // The job's variables are not the engine's: its PATH, HOME or DOCKER_HOST must not steer that.
      env: Object.fromEntries(
        Object.entries(shared.environment).filter(([name]) => !shared.envFiles.given.includes(name)),
      ),
      cwd: parse(cwd).root,
      input: containerFiles.entry(request),
      container,
      onOutput(chunk) {
        said = Buffer.concat([said, chunk]).subarray(-COMPLAINT_BYTES);
        request.onOutput(chunk);
      },
    });
    if (exit.kind !== 'exited' || containerFiles.started) return exit;
    const cause = complaintIn(said.toString()) || `it exited with code ${exit.code}`;
    return {
      kind: 'not-started',
      message: `${container.engine} did not run it in ${JSON.stringify(image)}: ${cause}.`,
    };
  } finally {
    containerFiles.remove();
  }
}

function runCommand(engine: Engine, name: string, mounts: Mount[], image: string): string[] {
  const user = engine.rootless ? '0:0' : `${process.getuid?.() ?? 0}:${process.getgid?.() ?? 0}`;
  return [
    engine.name,
    'run',
    `--name=${name}`,
    '--interactive',
    // As process 1, the work would not hear a request to end.
    '--init',
    // The engine's copy of the output would not be masked.
    '--log-driver=none',
    `--user=${user}`,
    '--userns=host',
    // Under SELinux, the other way to reach the mounts is to relabel the user's files.
    '--security-opt=label=disable',
    ...(engine.podman ? ['--http-proxy=false', '--env-host=false'] : []),
    ...mounts.map(mountOption),
    '--workdir=/',
    '--entrypoint=/bin/sh',
    '--',
    image,
    '-s',
  ];
}
