// Runs the files in this folder that end in .windows.js, and hold each given word in their name.
const { runMocha } = require('../support/run-mocha.cjs');

const words = process.argv.slice(2);
const isWanted = (name) =>
  name.endsWith('.windows.js') && words.every((word) => name.includes(word));

runMocha(__dirname, isWanted, { reporter: 'spec', timeout: 300_000 }).then(({ passed, failed }) => {
  console.log(`${passed} passed, ${failed} failed`);
  process.exitCode = failed > 0 || passed === 0 ? 1 : 0;
});
