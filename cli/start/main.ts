#!/usr/bin/env node
// dist/cli.js: starts the command line's bundle, from V8's bytecode wherever that can be had.
import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { bundle } from '../../runtime/system/installation';
import { CodeCache } from './code-cache';

/** Modules that load on first use: each takes milliseconds, and many commands import but never call them. */
const HEAVY = ['node:child_process', 'node:crypto'];

function requireOnUse(name: string): unknown {
  return HEAVY.includes(name) ? new Proxy({}, { get: (_, key) => require(name)[key] }) : require(name);
}

const filename = bundle('commands');
const source = readFileSync(filename);
const cache = new CodeCache(source, __dirname);
// The build makes sure that the bundle is ASCII, which is the quickest to decode.
const script = new Script(`(function (require, __dirname) {${source.toString('latin1')}\n})`, {
  filename,
  cachedData: cache.bytecode,
});
const command = process.argv.find((word, i, all) => i > 1 && !word.startsWith('-') && all[i - 1] !== '-C');
cache.learn(script, command ?? '');
script.runInThisContext()(requireOnUse, __dirname);
