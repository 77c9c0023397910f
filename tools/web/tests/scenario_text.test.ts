// The form's changes to a scenario's text. These need no browser.
import { expect, test } from "@playwright/test";

import { withInput } from "../src/scenario/inputs";
import { parse, typedValue, valueAt, withoutValue, withValue } from "../src/scenario/json";

test("a change keeps the layout and the comments around it", () => {
  expect(withValue('{"a": 1 /* one */}', ["a"], "85%")).toBe('{"a": "85%" /* one */}');
  expect(withValue('{"a": 1}', ["b", "c"], [1, 2])).toBe('{"a": 1, "b": {"c": [1, 2]}}');
  expect(withValue('{\n  "a": 1 # one\n}', ["b"], 2)).toBe('{\n  "a": 1, # one\n  "b": 2\n}');
  expect(withoutValue('{"a": [1, 2, 3]}', ["a", 1])).toBe('{"a": [1, 3]}');
  expect(withoutValue('{"a": [1], "b": 2}', ["a", 0])).toBe('{"b": 2}');
  expect(withoutValue('{"a": 1, "b": 2}', ["a"])).toBe('{"b": 2}');
  expect(withoutValue('{"a": 1, "b": {"c": 2}}', ["b", "c"])).toBe('{"a": 1}');
  expect(withoutValue('{\n  "a": 1,\n  "b": 2,\n  "c": 3\n}', ["b"])).toBe(
    '{\n  "a": 1,\n  "c": 3\n}',
  );
});

test("in any layout, a change sets or removes just its member", () => {
  const gaps = ["", " ", "\n  ", " // c, d\n", ' # "c\n  ', " /* c, */ ", "\n  // c\n  "];
  const comments = (text: string) => text.match(/ c\b|"c\n/g)?.length;
  for (const before of gaps) {
    for (const after of gaps) {
      for (const end of ["", ","]) {
        const members = ['"x": "#,"', '"y": 2', '"z": [3]'].map((each) => before + each + after);
        const text = `{${members.join(",")}${end}${before}}`;
        const whole = { x: "#,", y: 2, z: [3] };
        const changed = [
          [withValue(text, ["w"], 4), { ...whole, w: 4 }],
          ...["x", "y", "z"].map((key) => [
            withoutValue(text, [key]),
            { ...whole, [key]: undefined },
          ]),
        ] as [string, object][];
        for (const [result, expected] of changed) {
          if (
            JSON.stringify(valueAt(parse(result), [])) === JSON.stringify(expected) &&
            comments(result) === comments(text)
          )
            continue;
          throw new Error(`${text}\nbecame\n${result}`);
        }
      }
    }
  }
});

test("an input is found under nested keys, and never stands in two places", () => {
  const inputs = [{ name: "a.b", type: "int" as const }];
  const text = '{"rule": "r", "inputs": {"a": {"b": 1}}, "sweep": {"a.b": [1, 2]}}';
  const set = withInput(text, [], inputs, "a.b", { value: 5, isSwept: false });
  expect(set).toBe('{"rule": "r", "inputs": {"a": {"b": 5}}}');
  expect(withInput(text, [], inputs, "a.b")).toBe('{"rule": "r"}');
});

test("what is typed loses no digit", () => {
  const typed = ["20", "0.5", "1.", "1e6", "18446744073709551615", "1/3"];
  expect(typed.map(typedValue)).toEqual([20, 0.5, ...typed.slice(2)]);
});

test("an object that is emptied stays if it holds a comment", () => {
  const text = '{"inputs": { // measured\n"m": 3 // keep\n}}';
  expect(withoutValue(text, ["inputs", "m"])).toMatch(/measured.*keep/s);
});
