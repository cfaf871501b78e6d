const { setTimeout: sleep } = require('node:timers/promises');

/** Polls until `probe` gives something truthy, and returns that. */
exports.until = async (what, probe, patience = 20_000) => {
  for (const deadline = Date.now() + patience; Date.now() < deadline; await sleep(50)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`waited ${patience / 1000} s for ${what}`);
};
