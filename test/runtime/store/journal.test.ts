import assert from 'node:assert/strict';
import { hash } from 'node:crypto';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { localDisk } from '../../../runtime/store/disk';
import { Journal } from '../../../runtime/store/journal';
import { JournalReader } from '../../../runtime/store/journal-reader';
import { START, scanRecords } from '../../../runtime/store/records';
import { folder } from '../../support/scratch';

const UNITS = [
  [{ n: 0, plan: { stages: [] } }],
  [{ n: 1, text: 'line\nbreak \u2028 日本語' }, { n: 2 }],
  [{ n: 3, nested: { sum: '0123456789abcdef' }, text: '\n{"sum":"' }],
  [{ n: 4 }],
];

function written(units = UNITS, disk = localDisk) {
  const dir = folder().path('runs', 'r');
  mkdirSync(dir.slice(0, -2));
  const journal = Journal.create(disk, dir, units[0]);
  for (const unit of units.slice(1)) journal.append(unit);
  return { dir, journal, file: `${dir}/journal.jsonl` };
}

function read(dir) {
  const reader = new JournalReader(localDisk, dir);
  const events = [];
  reader.read((event) => events.push(event));
  return { reader, events };
}

describe('the journal', () => {
  const bytes = readFileSync(written().file);
  const whole = scanRecords(bytes, START).records;
  const ends = whole.map(({ cursor }) => cursor.offset);

  it('reads back what was written, and is a line of JSON for each sync', () => {
    assert.deepEqual(read(written().dir).events, UNITS.flat());
    assert.equal(
      bytes
        .toString()
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line)).length,
      UNITS.length,
    );
  });

  it('is clean or torn when it is cut at any byte after its first record', () => {
    for (let length = 0; length <= bytes.length; length++) {
      const { records, end } = scanRecords(bytes.subarray(0, length), START);
      assert.deepEqual(records, whole.slice(0, ends.filter((offset) => offset <= length).length));
      assert.equal(
        end,
        length < ends[0] ? 'corrupt' : ends.includes(length) ? 'clean' : 'torn',
        `cut at ${length}`,
      );
    }
  });

  it('is torn when any byte of its last record changes, and corrupt for any other', () => {
    for (let at = 0; at < bytes.length; at++) {
      const sound = ends.filter((offset) => offset <= at).length;
      const flips = Array.from({ length: 8 }, (_, bit) => bytes[at] ^ (1 << bit));
      for (const value of [...flips, bytes[at] ^ 0xff, 0, 0x0a].filter((other) => other !== bytes[at])) {
        const damaged = Buffer.from(bytes).fill(value, at, at + 1);
        const { records, end } = scanRecords(damaged, START);
        assert.deepEqual(records, whole.slice(0, sound), `byte ${at} as ${value}`);
        assert.equal(end, sound === ends.length - 1 ? 'torn' : 'corrupt', `byte ${at} as ${value}`);
      }
    }
  });

  it('is corrupt when a record is missing, repeated or out of order', () => {
    const lines = bytes.toString().split(/(?<=\n)/);
    for (const order of [
      [0, 2, 3],
      [0, 1, 1, 2, 3],
      [0, 2, 1, 3],
      [0, 1, 2, 3, 3],
    ]) {
      assert.equal(scanRecords(Buffer.from(order.map((line) => lines[line]).join('')), START).end, 'corrupt');
    }
  });

  it('has its torn end copied and cut by a writer, and left alone by a reader', () => {
    const { dir, file } = written();
    appendFileSync(file, '{"sum":"12\0\0\0\n\0');
    const { reader } = read(dir);
    const copies = [];
    const journal = Journal.continue(reader, (copy) => copies.push(readFileSync(copy, 'utf8')));
    assert.ok(reader.torn && read(dir).reader.torn);
    journal.append([{ n: 5 }]);
    assert.deepEqual(copies, ['{"sum":"12\0\0\0\n\0']);
    assert.deepEqual(read(dir).events, [...UNITS.flat(), { n: 5 }]);
  });

  it('keeps large values beside it, and notices when one changes', () => {
    const units = [UNITS[0], [{ n: 1, big: 'x'.repeat(100_000) }]];
    const { dir, file } = written(units);
    assert.ok(readFileSync(file).length < 1000);
    assert.deepEqual(read(dir).events, units.flat());
    writeFileSync(`${dir}/values/${readdirSync(`${dir}/values`)[0]}`, '"other"');
    assert.throws(() => read(dir), {
      code: 'damaged-journal',
      message: /line 2 .*does not match its checksum/,
    });
  });

  it('refuses a newer format, and does not call it damage', () => {
    const { dir, file } = written([UNITS[0]]);
    const body = `"prev":"${START.sum}","format":99,"records":"anything"}`;
    writeFileSync(file, `{"sum":"${hash('sha256', body).slice(0, 16)}",${body}\n`);
    assert.throws(() => read(dir), { code: 'newer-format', kind: 'refused' });
  });

  it('loops on short writes, and never writes again after a failed sync', () => {
    let failing = false;
    const open = (...args) => {
      const file = localDisk.open(...args);
      const sync = () => {
        if (failing) throw Object.assign(new Error('EIO: i/o error'), { code: 'EIO', syscall: 'fdatasync' });
      };
      return { ...file, write: (data, position) => file.write(data.subarray(0, 7), position), sync };
    };
    const { dir, journal } = written(UNITS, { ...localDisk, open });
    failing = true;
    assert.throws(() => journal.append([{ n: 5 }]), { kind: 'store' });
    failing = false;
    assert.throws(() => journal.append([{ n: 6 }]), { kind: 'store' });
    assert.deepEqual(read(dir).events, [...UNITS.flat(), { n: 5 }]);
  });
});
