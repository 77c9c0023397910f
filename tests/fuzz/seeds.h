// Sound inputs for each fuzz target, from the project's own files and the tests' builders.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/commands/run/checkpoint/fingerprint.h"

namespace truehit::fuzz {

// The run that the checkpoints belong to.
inline constexpr Fingerprint kSeedFingerprint{{1, 2, 3, 4, 5, 6, 7}};

// The rule that the logs and the results are about.
inline constexpr std::string_view kSeedRule = R"(input aim: int 0..100 = 50
input scale: real 0..1 = 0.9
input edge: real = 0.5
input lucky: bool = false
input stance: "guard" | "rush" = "guard"
let hit = chance(scale * aim / 100)
output hit = hit
output damage = randint(1, 4) + lucky + (stance == "rush") given hit
output kind = if chance(edge) then "cut" else "bruise"
formula hit = scale * aim / 100)";

std::vector<std::string> rule_seeds();
std::vector<std::string> scenario_seeds();
std::vector<std::string> log_seeds();
std::vector<std::string> gzip_seeds();
std::vector<std::string> game_seeds();
std::vector<std::string> deck_seeds();
std::vector<std::string> master_seeds();
std::vector<std::string> sortie_seeds();
std::vector<std::string> table_seeds();  // each serves as all of the community's tables
std::vector<std::string> battle_request_seeds();
std::vector<std::string> poi_seeds();
std::vector<std::string> observer_seeds();
std::vector<std::string> translation_seeds();
std::vector<std::string> result_seeds();
std::vector<std::string> checkpoint_seeds();
std::vector<std::string> tally_seeds();

}  // namespace truehit::fuzz
