// The page against the command line.
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import { expect, PAGE, ROOT, test, truehit, unspelled, type Workbench } from "./workbench";

const SCENARIOS = join(ROOT, "scenarios");
const shipped = readdirSync(SCENARIOS, { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".json"))
  .sort();

// A small window, since drawing it would take most of the time.
test.use({ viewport: { width: 360, height: 420 } });

/** Counts and sampled figures must be equal. Any other number may rest on the last bit of the C library. */
function differences(ours: unknown, theirs: unknown, path = ""): string[] {
  if (typeof ours === "number" && typeof theirs === "number") {
    const isCount = [ours, theirs].every(Number.isInteger) || path.endsWith(".empirical");
    const slack = isCount ? 0 : 1e-6 * Math.max(1e-3, Math.abs(theirs));
    if (Math.abs(ours - theirs) <= slack) return [];
  } else if (ours instanceof Object && theirs instanceof Object) {
    const keys = [...new Set([...Object.keys(ours), ...Object.keys(theirs)])];
    return keys.flatMap((key) => differences(ours[key], theirs[key], `${path}.${key}`));
  } else if ((typeof ours === "string" ? unspelled(ours) : ours) === theirs) {
    return [];
  }
  return [`${path}: ${JSON.stringify(ours)}, not ${JSON.stringify(theirs)}`];
}

async function expectSame(bench: Workbench, path: string, cores: number) {
  const theirs = JSON.parse(truehit("run", path, "--format", "json"));
  await bench.drop({ [basename(path)]: readFileSync(path) });
  await expect(bench.title).toHaveText(theirs.scenarios[0].name);
  const ours = await bench.result();
  expect.soft(differences(ours.cases, theirs.cases), path).toEqual([]);
  expect(ours.summary).toEqual(theirs.summary);
  if (ours.summary.trials > 0) expect(ours.threads).toBe(cores);
  return ours;
}

test("the comparison notices one count, and any missing figure", () => {
  expect(differences({ hits: 1e9 }, { hits: 1e9 + 1 })).toHaveLength(1);
  expect(differences([{}], [{ exact: 0.5 }])).toHaveLength(1);
  expect(differences({ exact: 0.5 }, { exact: 0.5001 })).toHaveLength(1);
});

for (const [turn, cores] of [1, 2, 3, 5].entries()) {
  test(`a quarter of the shipped scenarios count as on the command line: ${cores} workers`, async ({
    bench,
  }) => {
    await bench.open({ cores });
    const some = shipped.filter((_, at) => at % 4 === turn);
    expect(some.length).toBeGreaterThan(10);
    for (const path of some) await expectSame(bench, join(SCENARIOS, path), cores);
  });
}

test("a large seed, a last chunk in part and the first faulty trial are as there", async ({
  bench,
}, info) => {
  const path = info.outputPath("edges.json");
  const rule = [
    "input n: int",
    "let roll = randint(0, n)",
    "output x = uniform(0, 1) + (if roll < 40 then 1 / (roll - roll) else 0)",
  ];
  writeFileSync(
    path,
    `{"seed": 18446744073709551615, "trials": 1234567, "rule": ${JSON.stringify(rule)},
      "sweep": {"n": [10000000, 1e15]}}`,
  );
  await bench.open({ cores: 4 });
  const { cases } = await expectSame(bench, path, 4);
  expect(cases[0].error).toContain("inline rule:3");
  expect(cases[1].trials).toBe(1234567);
});

test("numbers past 32 bits are worked out as on the command line", async ({ bench }, info) => {
  const path = info.outputPath("wide.json");
  const rule = [
    "input n: int",
    "output low = randint(1, 4 * n) <= n",
    "output beats = randint(1, n) > dice(3, 6) * n / 20",
    "output wide = randint(0, n)",
    "output most = max(randint(1, n), randint(1, 6))",
    "output scaled = dice(2, 6) * n",
    "output pair = randint(1, 100000) * randint(1, 100000) > n",
    "output floored = floor(uniform(0, n))",
  ];
  const sweep = { n: [2 ** 28, 2 ** 30, 2 ** 32, 2 ** 32 + 5, 1e15] };
  writeFileSync(path, JSON.stringify({ rule, sweep, trials: 70000 }));
  await bench.open();
  const { cases } = await expectSame(bench, path, 2);
  expect(cases.map((each) => each.outputs.low.exact)).toEqual(sweep.n.map(() => 0.25));
  await bench.scenario({ name: "Long", rule, sweep: { n: { from: 1, to: 2 ** 32 + 2 } } });
  await expect(bench.errors).toContainText("this makes 4,294,967,298");
});

test("the file is under 6 MB", () => {
  expect(statSync(PAGE).size).toBeLessThan(6e6);
});
