// Hosts in network namespaces of their own, joined by a bridge in one more. None has a link or a route to this machine.
import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { constants } from 'node:os';
import { startProgram } from '../support/pawl';

const made = new Set<string>();

const ip = (...args) => execFileSync('ip', args, { encoding: 'utf8', stdio: 'pipe' });

// First, so that nothing still writes to the scratch folders when they are removed.
process.prependListener('exit', () => made.forEach(removeNamespace));

// An exit removes the namespaces, and death by a signal would not.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
  process.on(signal, () => process.exit(128 + constants.signals[signal]));

function addNamespace(name) {
  ip('netns', 'add', name);
  made.add(name);
}

function pidsIn(namespace) {
  return ip('netns', 'pids', namespace).split('\n').filter(Boolean).map(Number);
}

/** Only this process starts anything in its namespaces. */
function killAllIn(namespace) {
  for (let pids = pidsIn(namespace); pids.length > 0; pids = pidsIn(namespace)) {
    for (const pid of pids) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch (error) {
        if (error.code !== 'ESRCH') throw error;
      }
    }
  }
}

function removeNamespace(name) {
  killAllIn(name);
  ip('netns', 'delete', name);
  made.delete(name);
}

export function whyNoNamespaces() {
  if (process.platform !== 'linux') return 'they need Linux';
  if (spawnSync('ip', ['-V']).error) return 'they need "ip", of iproute2';
  const network = new Network();
  try {
    network.addHost('probe');
    return undefined;
  } catch (error) {
    return `"ip" says: ${String(error.stderr).trim()}`;
  } finally {
    network.remove();
  }
}

export class Network {
  private readonly name = `pawl-${process.pid}-${randomBytes(3).toString('hex')}`;
  private readonly namespaces = [];

  addHost(label) {
    const hub = this.name;
    if (this.namespaces.length === 0) {
      this.add(hub);
      ip('-n', hub, 'link', 'add', 'name', 'switch', 'up', 'type', 'bridge');
    }
    // These addresses are set aside for examples.
    const host = new Host(label, `${hub}-${label}`, `192.0.2.${this.namespaces.length}`, hub);
    const { namespace, address } = host;
    this.add(namespace);
    ip(
      '-n',
      hub,
      'link',
      'add',
      'name',
      label,
      'up',
      'type',
      'veth',
      'peer',
      'name',
      'eth0',
      'netns',
      namespace,
    );
    ip('-n', namespace, 'address', 'add', `${address}/24`, 'dev', 'eth0');
    for (const link of ['lo', 'eth0']) ip('-n', namespace, 'link', 'set', link, 'up');
    host.reconnect();
    return host;
  }

  remove() {
    this.namespaces.splice(0).reverse().forEach(removeNamespace);
  }

  private add(namespace) {
    addNamespace(namespace);
    this.namespaces.push(namespace);
  }
}

class Host {
  constructor(
    readonly label,
    readonly namespace,
    readonly address,
    private readonly hub,
  ) {}

  /** `ip` becomes the program, so the child's pid is the program's. */
  start(command, scratch, env) {
    return startProgram('ip', ['netns', 'exec', this.namespace, ...command], scratch, env);
  }

  /** Its link stays up, and packets vanish, so neither end is told. */
  cut() {
    ip('-n', this.hub, 'link', 'set', 'dev', this.label, 'nomaster');
  }

  reconnect() {
    ip('-n', this.hub, 'link', 'set', 'dev', this.label, 'master', 'switch');
  }

  cutFrom({ address }) {
    ip('-n', this.namespace, 'route', 'add', 'blackhole', address);
  }

  reconnectTo({ address }) {
    ip('-n', this.namespace, 'route', 'delete', 'blackhole', address);
  }

  pids() {
    return pidsIn(this.namespace);
  }

  killAll() {
    killAllIn(this.namespace);
  }
}
