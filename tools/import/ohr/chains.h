// The attacks that a fight's attack chains to, as the input `chained_attacks` of ohr-fight.
#pragma once

#include <cstddef>

#include "tools/import/imported_scenario.h"
#include "tools/import/ohr/pairing.h"

namespace truehit::ohr {

inline constexpr const char* kChainInput = "chained_attacks";

// Adds to case_of(pairing) each chain that only chance and a hit decide, and a note for each kind
// that is left out. Returns the number of attacks added.
std::size_t add_chains(const Pairing& pairing, ImportedCase& entry);

// The hits of a case's chained attacks, added up. `level` matters if the case sweeps it.
int chained_hits(const ImportedCase& entry, int level);

}  // namespace truehit::ohr
