// The licences of the packages inside some bundles, from esbuild's metafiles and each package's own files.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const LICENCE = /^(licen[cs]e|copying)\b/i;
const NOTICE = /^(third-?party-?)?notices?\b/i;
const PACKAGE_FOLDER = /^(?:.*\/)?node_modules\/(?:@[^/]+\/)?[^/]+/;
const RULE = '='.repeat(80);

/** Packages that are built into another, whose manifest does not depend on them. They are installed for their licences. */
const BUILT_IN = { '@modelcontextprotocol/server': ['ajv', 'ajv-formats', 'content-type'] };

function readText(file) {
  return readFileSync(file, 'utf8').replace(/\r\n?/g, '\n').trim();
}

function manifestOf(folder) {
  return JSON.parse(readText(join(folder, 'package.json')));
}

/** As Node would find it, which `require.resolve` cannot do for a package that hides its manifest. */
function dependencyFolder(from, name) {
  const folder = join(from, 'node_modules', name);
  if (existsSync(folder)) return folder;
  if (dirname(from) === from) throw new Error(`${name} is not installed, so its licence cannot be read.`);
  return dependencyFolder(dirname(from), name);
}

function packageFolders(root, outputs) {
  const files = outputs.flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set(
    files.flatMap((file) => PACKAGE_FOLDER.exec(file) ?? []).map((folder) => join(root, folder)),
  );
  // A package may ship with its dependencies built in, as dagre does, and then no metafile names them.
  for (const folder of folders) {
    const manifest = manifestOf(folder);
    for (const name of [...Object.keys(manifest.dependencies ?? {}), ...(BUILT_IN[manifest.name] ?? [])])
      folders.add(dependencyFolder(folder, name));
  }
  return [...folders];
}

function noticeOf(folder) {
  const { name, version, license } = manifestOf(folder);
  const files = readdirSync(folder).sort();
  const licences = files.filter((file) => LICENCE.test(file));
  if (licences.length === 0) {
    throw new Error(
      `${name} ${version} is bundled, but ${folder} has no licence file. Use a package that has one.`,
    );
  }
  const texts = [...licences, ...files.filter((file) => NOTICE.test(file))].map((file) =>
    readText(join(folder, file)),
  );
  return `${RULE}\n${name} ${version}${license ? ` (${license})` : ''}\n${RULE}\n\n${texts.join('\n\n')}\n`;
}

/** `outputs` are entries of a metafile's `outputs`, from builds whose working folder was `root`. */
export function notices(root, outputs) {
  const each = new Set(packageFolders(root, outputs).map(noticeOf).sort());
  return ['Pawl includes code from the packages below, each under its own licence.\n', ...each].join('\n');
}

/** What the last build put in dist/, by each bundle's path. */
export function builtOutputs(root) {
  return JSON.parse(readText(join(root, '.cache', 'bundled.json'))).outputs;
}
