// Starts Pyodide in the worker, from the page's own parts.

import { bytesOf, unpacked } from "./unpacking.js";

const scope = /** @type {any} */ (globalThis);

/** @param {Record<string, string>} parts @returns {Promise<any>} */
export async function startPython(parts) {
  const [module, script, library] = await Promise.all([
    WebAssembly.compileStreaming(unpacked(parts.wasm, "application/wasm")),
    unpacked(parts.pyodide).text(),
    unpacked(parts.library).arrayBuffer(),
  ]);
  // Pyodide asks for two files, and refuses a worker that has importScripts.
  scope.fetch = async (/** @type {URL} */ { pathname }) => new Response(pathname.endsWith(".zip") ? library : null);
  scope.importScripts = undefined;
  scope.eval(script);
  const python = await new Promise((resolve, reject) => {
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
    }).then(resolve, reject);
  });
  for (const bundle of [parts.packages, parts.engine]) install(python, bytesOf(bundle));
  python.runPython("import sys; sys.path_importer_cache.clear()"); // It has seen that folder empty.
  return python;
}

/** @param {any} python @param {Uint8Array} bundle See `compiler.as_bundle`. */
function install(python, bundle) {
  const unpack = python.runPython("from compression import zstd; lambda bundle: zstd.decompress(bundle.to_bytes())");
  const whole = unpack(bundle);
  const bytes = whole.toJs();
  whole.destroy();
  let end = bytes.indexOf(10) + 1;
  for (const [name, length] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)))) {
    const path = `/lib/python3.14/site-packages/${name}`;
    python.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    python.FS.writeFile(path, bytes.subarray(end, (end += length)), { canOwn: true });
  }
}
