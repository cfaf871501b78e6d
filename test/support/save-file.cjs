const { renameSync, writeFileSync } = require('node:fs');
const { basename } = require('node:path');

/** An object is written as JSON. */
exports.saveFile = (path, content) => {
  const isText = typeof content === 'string' || Buffer.isBuffer(content);
  const data = isText ? content : `${JSON.stringify(content, null, 2)}\n`;
  if (basename(path) !== 'phone.json') return writeFileSync(path, data);

  // In one step, as the product does it: a waiting hook or a courier may read it at any moment.
  writeFileSync(`${path}.new`, data);
  renameSync(`${path}.new`, path);
};
