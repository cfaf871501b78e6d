const { renameSync, writeFileSync } = require('node:fs');
const { basename } = require('node:path');

/** A hook or a courier may read these at any moment. */
const READ_MEANWHILE = ['phone.json', 'gate.json'];

/** An object is written as JSON. */
exports.saveFile = (path, content) => {
  const isText = typeof content === 'string' || Buffer.isBuffer(content);
  const data = isText ? content : `${JSON.stringify(content, null, 2)}\n`;
  if (!READ_MEANWHILE.includes(basename(path))) return writeFileSync(path, data);

  // In one step, as the product does it.
  writeFileSync(`${path}.new`, data);
  renameSync(`${path}.new`, path);
};
