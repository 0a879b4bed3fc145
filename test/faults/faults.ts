// The faults. Each strikes at once, and resolves when what it took away is back.
import { rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { pick } from '../kills/random';

const wait = (random, least, most) => sleep((least + random() * (most - least)) * 1000);

export const FAULTS = [
  {
    name: 'a killed worker',
    target: 'worker',
    async strike({ service, random, say }) {
      const whole = random() < 0.5;
      say(whole ? 'with all its processes' : 'alone');
      const killed = service.kill();
      if (whole) service.host.killAll();
      await killed;
      await wait(random, 0, 4);
      await service.start();
    },
  },
  {
    name: 'a killed owner',
    target: 'owner',
    async strike({ service, random }) {
      await service.kill();
      // After 5 s a worker gives the stage's slot to another.
      await wait(random, 0, 8);
      service.start();
    },
  },
  {
    name: 'a restarted Temporal',
    target: 'temporal',
    async strike({ service, random }) {
      await service.kill();
      await (random() < 0.25 ? wait(random, 12, 18) : wait(random, 0, 4));
      await service.start();
    },
  },
  {
    name: 'a cut-off worker',
    target: 'worker',
    needsCommand: true,
    async strike({ service: { host }, cluster, random, say, lost }) {
      const temporal = cluster.temporal.host;
      const way = pick(random, ['whole', 'from Temporal', 'late', 'late', 'late']);
      const hold = cluster.out.path(`${host.label}.held`);
      say(way);
      if (way !== 'from Temporal') host.cut();
      if (way !== 'whole') host.cutFrom(temporal);
      if (way === 'late') {
        // A worker sends nothing once it knows that it is lost. So its command ends just after the owner has given
        // it up, and the remote comes back before Temporal does.
        writeFileSync(hold, '');
        await lost(25_000);
        host.reconnect();
        rmSync(hold);
        await wait(random, 2, 5);
      } else {
        await (random() < 0.7 ? wait(random, 17, 25) : wait(random, 2, 16));
        host.reconnect();
      }
      if (way !== 'whole') host.reconnectTo(temporal);
    },
  },
  {
    name: 'an unreachable remote',
    target: 'remote',
    async strike({ service, random, say }) {
      const silent = random() < 0.5;
      say(silent ? 'silent' : 'killed');
      if (silent) service.host.cut();
      else await Promise.all([service.kill(), service.host.killAll()]);
      await (random() < 0.25 ? wait(random, 15, 20) : wait(random, 1, 8));
      if (silent) service.host.reconnect();
      else await service.start();
    },
  },
];
