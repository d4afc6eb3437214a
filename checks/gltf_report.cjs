// Prints the issues that Khronos's validator finds in a GLB, as JSON.
//
// Usage: node gltf_report.cjs node_modules/gltf-validator crowd.glb
// @ts-check

const { readFileSync } = require("node:fs");
const { resolve } = require("node:path");

const [folder, file] = process.argv.slice(2);

/** @type {{ validateBytes(bytes: Uint8Array, options: object): Promise<{ issues: object }> }} */
const validator = require(resolve(folder));

validator
  .validateBytes(new Uint8Array(readFileSync(file)), { maxIssues: 0 })
  .then((report) => console.log(JSON.stringify(report.issues)));
