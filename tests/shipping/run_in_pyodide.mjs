// Runs a Python script in Pyodide: node run_in_pyodide.mjs FOLDER_OF_VOLITION SCRIPT
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [packageFolder, script] = process.argv.slice(2);
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/packages/volition", packageFolder);
pyodide.runPython("import sys; sys.path.append('/packages'); sys.dont_write_bytecode = True");
try {
  pyodide.runPython(readFileSync(script, "utf8"));
} catch (error) {
  console.error(error.message); // Node itself would print a megabyte of Pyodide's source with it.
  process.exitCode = 1;
}
