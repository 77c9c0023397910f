// The errors that belong to the scenario as it now stands.
import { computed } from "@preact/signals";

import type { Problem } from "../engine/protocol";
import { jobInSight } from "./jobs";
import { checked } from "./language";
import { scenarioText } from "./work";

/** Nothing until the text has been checked. A command finds more, such as a `require` that fails. */
export const currentProblems = computed((): Problem[] | undefined => {
  const { scenario, problems } = checked.value;
  if (scenario !== scenarioText.value) return undefined;
  return problems.length > 0 ? problems : (jobInSight().state.value.problems ?? []);
});
