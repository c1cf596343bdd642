// Starts Pyodide in the worker, from the page's own parts.

import { filesOf, unpacked } from "./unpacking.js";

const scope = /** @type {any} */ (globalThis);

/** @param {Record<string, string>} parts @returns {Promise<any>} */
export async function startPython(parts) {
  const [module, script, library, ...bundles] = await Promise.all([
    WebAssembly.compileStreaming(unpacked(parts.wasm, "application/wasm")),
    unpacked(parts.pyodide).text(),
    unpacked(parts.library).arrayBuffer(),
    unpacked(parts.packages).arrayBuffer(),
    unpacked(parts.engine).arrayBuffer(),
  ]);
  // Pyodide asks for two files, and refuses a worker that has importScripts.
  scope.fetch = async (/** @type {URL} */ { pathname }) => new Response(pathname.endsWith(".zip") ? library : null);
  scope.importScripts = undefined;
  scope.eval(script);
  return new Promise((resolve, reject) => {
    // If it failed by itself, it would wait for ever.
    WebAssembly.instantiateStreaming = (_, imports) => {
      const made = WebAssembly.instantiate(module, imports).then((instance) => ({ module, instance }));
      made.catch(reject);
      return made;
    };
    scope.loadPyodide({
      indexURL: "file:///",
      createPyodideModule: scope._createPyodideModule,
      lockFileContents: { info: { abi_version: "2026_0" }, packages: {} },
      env: { PYTHONOPTIMIZE: "2", PYTHONDONTWRITEBYTECODE: "1" },
      async fsInit(/** @type {any} */ disk, /** @type {{sitePackages: string}} */ { sitePackages }) {
        for (const [name, data] of bundles.flatMap(filesOf)) {
          const path = `${sitePackages}/${name}`;
          disk.mkdirTree(path.slice(0, path.lastIndexOf("/")));
          disk.writeFile(path, data, { canOwn: true });
        }
      },
    }).then(resolve, reject);
  });
}
