// The claims that hold for the form's scope. A changed input often outdates one, so each can be
// removed here.
import type { JSX } from "preact";

import type { Scope } from "../../scenario/inputs";
import { isRecord, typedText, valueAt, withoutValue } from "../../scenario/json";
import { editScenario, scenarioTree, work } from "../../state/work";

const MOST_LISTED = 50;

function claimText(claim: unknown): string {
  if (!isRecord(claim)) return typedText(claim);
  const words = Object.entries(claim)
    .filter(([key]) => !["of", "note", "description"].includes(key))
    .map(([key, value]) => `${key} ${typedText(value)}`);
  return `${typedText(claim.of)} ${words.join(", ")}`;
}

/** For a run that fails after an edit. The claims of an example are about its own inputs. */
export function OutdatedClaims(): JSX.Element | null {
  if (!work.value.edited || !valueAt(scenarioTree.value, ["claims"])) return null;
  return (
    <p class="box">
      If you changed an input, the scenario’s claims may no longer apply.{" "}
      <button class="small" onClick={() => editScenario((text) => withoutValue(text, ["claims"]))}>
        Remove the claims
      </button>
    </p>
  );
}

export function Claims({ scope }: { scope: Scope }): JSX.Element | null {
  const path = [...scope, "claims"];
  const listed = valueAt(scenarioTree.value, path);
  const claims: unknown[] = Array.isArray(listed) ? listed : [];
  if (claims.length === 0) return null;
  const remove = (at: number): void => editScenario((text) => withoutValue(text, [...path, at]));
  return (
    <section class="claims" aria-label="Claims">
      <p>
        <b>Claims</b>{" "}
        <span class="help">The run fails if one is wrong. Add more under Scenario.</span>
      </p>
      {claims.slice(0, MOST_LISTED).map((claim, at) => (
        <p class="stray">
          <code>{claimText(claim)}</code>
          <button class="quiet" aria-label={`Remove claim ${at + 1}`} onClick={() => remove(at)}>
            ✕
          </button>
        </p>
      ))}
      {claims.length > MOST_LISTED && <p class="help">And {claims.length - MOST_LISTED} more.</p>}
    </section>
  );
}
