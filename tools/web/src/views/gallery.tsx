// What there is to start from: earlier work, the shipped scenarios and the built-in rules.
import { scenarios } from "built:shipped";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";

import { linesOf, parse, valueAt } from "../scenario/json";
import { ruleOf, scenarioOfRule } from "../scenario/rule";
import { builtIn } from "../state/language";
import { pane, showResults } from "../state/layout";
import { stemOf } from "../state/names";
import { notices } from "../state/notices";
import { earlierWork, forgetWork, openWork, resumeWork, workId, type Work } from "../state/work";
import { Dialog, TextInput } from "./parts";

interface Card {
  title: string;
  text: string;
  name: string;
  scenario: string;
  earlier?: Work;
}

const FOLDERS: Record<string, string> = {
  cookbook: "Cookbook",
  ohrrpgce: "OHRRPGCE",
  kancolle: "KanColle",
  basics: "Basics",
};

const FIRST_RULE = `# Two dice against a target.

# The total to reach.
input target: int 2..12 = 7

let total = dice(2, 6)
output total = total
output success = total >= target`;

function cardOf(name: string, scenario: string): Card {
  const top = parse(scenario);
  const title = linesOf(valueAt(top, ["name"])) ?? name;
  return { title, text: linesOf(valueAt(top, ["description"])) ?? "", name, scenario };
}

function shippedIn(folder: string): Card[] {
  return Object.entries(scenarios)
    .filter(([path]) => path.startsWith(`${folder}/`))
    .map(([path, text]) => cardOf(stemOf(path), text));
}

function shelves(): [string, Card[]][] {
  const earlier = earlierWork().map((work) => ({
    ...cardOf(work.name, work.scenario),
    text: `Changed ${new Date(work.edited ?? 0).toLocaleString()}`,
    earlier: work,
  }));
  const blank = {
    ...cardOf("My rule", scenarioOfRule(FIRST_RULE)),
    text: "A few lines to make your own.",
  };
  const rules = (builtIn.value?.rules ?? []).map(({ name, summary }) => ({
    ...cardOf(name, `{\n  "rule": "${name}"\n}\n`),
    text: summary,
  }));
  const folders = new Set([
    ...Object.keys(FOLDERS),
    ...Object.keys(scenarios).map((path) => path.replace(/\/.*/, "")),
  ]);
  return [
    ["Your work", [{ ...blank, title: "New rule" }, ...earlier]],
    ...[...folders].map((folder): [string, Card[]] => [
      FOLDERS[folder] ?? folder,
      shippedIn(folder),
    ]),
    ["Built-in rules", rules],
  ];
}

function open({ name, scenario, earlier }: Card): void {
  notices.value = [];
  if (earlier) resumeWork(earlier);
  else openWork({ name, scenario });
  const rule = ruleOf(parse(scenario));
  pane.value = rule && "text" in rule ? "rule" : "inputs";
  showResults.value = true;
}

export function Gallery({ onClose }: { onClose: () => void }): JSX.Element {
  const [wanted, setWanted] = useState("");
  const [doomed, setDoomed] = useState<string>();
  const [deletions, setDeletions] = useState(0);
  const all = useMemo(shelves, [deletions, builtIn.value]);
  const matches = ({ title, text }: Card): boolean =>
    `${title} ${text}`.toLowerCase().includes(wanted.trim().toLowerCase());
  const found = all
    .map(([shelf, cards]) => ({ shelf, cards: cards.filter(matches) }))
    .filter(({ cards }) => cards.length);
  const remove = (id: string): void => {
    if (id !== doomed) return setDoomed(id);
    forgetWork(id);
    setDeletions(deletions + 1);
  };
  const item = (card: Card): JSX.Element => {
    const id = card.earlier?.id;
    const choose = (): void => {
      open(card);
      onClose();
    };
    return (
      <li key={id ?? card.name}>
        <button class="card" onClick={choose}>
          <b>{card.title}</b> <span>{card.text}</span>
        </button>
        {id && id !== workId.value && (
          <button
            class="quiet"
            aria-label={`${id === doomed ? "Really delete" : "Delete"} ${card.title}`}
            onClick={() => remove(id)}
          >
            {id === doomed ? "Delete?" : "✕"}
          </button>
        )}
      </li>
    );
  };
  return (
    <Dialog title="Examples" isWide onClose={onClose}>
      <TextInput
        type="search"
        aria-label="Search"
        placeholder="Search"
        autofocus
        value={wanted}
        onText={setWanted}
      />
      {found.map(({ shelf, cards }) => (
        <section key={shelf} aria-label={shelf}>
          <h3>{shelf}</h3>
          <ul class="cards">{cards.map(item)}</ul>
        </section>
      ))}
      {found.length === 0 && <p class="empty">Nothing has these words.</p>}
    </Dialog>
  );
}
