// The attacks that a fight's attack chains to, as the input `chained_attacks` of ohr-fight.
#pragma once

#include <cstddef>
#include <string>

#include "tools/import/imported_scenario.h"
#include "tools/import/ohr/pairing.h"

namespace truehit::ohr {

inline constexpr const char* kChainInput = "chained_attacks";

struct Chains {
  std::size_t attacks = 0;  // that were added
  bool has_blow = false;    // the rule rolls the damage of some attack, the first one included
  // A sentence on why a chain that might harm the target is left out. Empty if there is none.
  std::string uncounted_harm;
};

// Adds to case_of(pairing) each chain that only chance and a hit decide, and a note for each kind
// that is left out. If every use comes to one blow before any other, the case starts with that.
Chains add_chains(const Pairing& pairing, ImportedCase& entry);

// The hits of a case's chained attacks, added up. `level` matters if the case sweeps it.
int chained_hits(const ImportedCase& entry, int level);

}  // namespace truehit::ohr
