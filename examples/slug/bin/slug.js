#!/usr/bin/env node
import { createInterface } from 'node:readline';
import { slug } from '../src/slug.js';

for await (const title of createInterface({ input: process.stdin })) console.log(slug(title));
