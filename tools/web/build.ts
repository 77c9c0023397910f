// Bundles the page, with the engine that Emscripten has built, into one file. tools/workbench runs
// it in this folder, as: node - ENGINE_FOLDER OUTPUT
import { build, type BuildOptions, type Loader, type Plugin } from "esbuild";
import { readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

const SCENARIOS = "../../scenarios";
const [engineFolder = "", output = ""] = process.argv.slice(2);

function filesUnder(
  folder: string,
  encoding: BufferEncoding,
  pattern = /./,
): Record<string, string> {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  const files = paths.filter((path) => pattern.test(path) && statSync(join(folder, path)).isFile());
  return Object.fromEntries(
    files.map((path) => [path, readFileSync(join(folder, path), encoding)]),
  );
}

/** The modules that src/modules.d.ts declares. */
function builtModules(modules: Record<string, [Loader, string | Uint8Array]>): Plugin {
  return {
    name: "built",
    setup(bundler): void {
      bundler.onResolve({ filter: /^built:/ }, ({ path }) => ({ path, namespace: "built" }));
      bundler.onLoad({ filter: /./, namespace: "built" }, ({ path }) => {
        const [loader, contents] = modules[path] ?? [];
        return { loader, contents };
      });
    },
  };
}

const packages = new Set<string>();

async function bundled(entry: string, options: BuildOptions = {}): Promise<string> {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    target: ["es2022", "chrome111", "firefox121", "safari16.4"],
    mainFields: ["browser", "module", "main"],
    ...options,
    write: false,
    metafile: true,
  });
  for (const path of Object.keys(metafile.inputs)) {
    const folder = /node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0];
    if (folder) packages.add(folder);
  }
  return outputFiles[0]?.text ?? "";
}

/** The licences of the bundled packages, and of the engine's libraries, ask to go with each copy. */
function licences(): string {
  const texts = [...packages].sort().map((folder) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${folder} has no licence file.`);
    return `${folder.replace("node_modules/", "")}\n\n${readFileSync(join(folder, file), "utf8")}`;
  });
  for (const [name, text] of Object.entries(
    filesUnder(join(engineFolder, "../licences"), "utf8"),
  )) {
    texts.push(`${name}\n\n${text}`);
  }
  return texts.join("\n\n").replace(/--+/g, "-");
}

const worker = await bundled("src/engine/worker.ts", {
  plugins: [builtModules({ "built:glue": ["js", readFileSync(join(engineFolder, "engine.mjs"))] })],
  define: { "import.meta.url": '"about:blank"' },
});
const shipped = {
  scenarios: filesUnder(SCENARIOS, "utf8", /\.json$/),
  samples: filesUnder(join(SCENARIOS, "samples"), "base64"),
};
const script = await bundled("src/main.tsx", {
  plugins: [
    builtModules({
      "built:wasm": ["binary", gzipSync(readFileSync(join(engineFolder, "engine.wasm")))],
      "built:worker": ["text", worker],
      "built:shipped": ["json", JSON.stringify(shipped)],
    }),
  ],
});
const parts: Record<string, string> = {
  style: await bundled("src/styles/page.css"),
  // After `<!--`, a `<script` in a string would keep the element from ending.
  script: script.replaceAll("<!--", "<\\x21--"),
  licences: licences(),
};
const page = readFileSync("src/page.html", "utf8").replace(
  /\{(\w+)\}/g,
  (_, name: string) => parts[name] ?? "",
);
writeFileSync(`${output}.part`, page);
renameSync(`${output}.part`, output);
