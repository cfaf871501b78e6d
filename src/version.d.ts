/** The version in package.json, which the build fills in. */
declare const VERSION: string;
