// The bundles hold other people's code, whose licences ask to go with it.
import { readFileSync, readdirSync } from 'node:fs';

/** `inputs` are the files that went into the bundles. */
export function noticesFor(inputs) {
  const folders = new Set(
    inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8').trim() : 'Its package holds no licence text.'}\n`;
  });
  return ['Grantwatch includes these packages, whose source is on npm.\n', ...notices].join(
    `\n${'-'.repeat(72)}\n`,
  );
}
