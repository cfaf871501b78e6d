// The build defines it. Without it, the gate's source would refuse every call unjudged.
globalThis.VERSION = require('../../package.json').version;
