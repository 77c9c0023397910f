// What an OHRRPGCE game holds, for choosing what to import.
#pragma once

#include <string>

#include "engine/report/document/document.h"
#include "tools/import/ohr/game.h"

namespace truehit::ohr {

// The heroes, enemies, attacks and items that are in use, with their ids. See readable_name() for
// `encoding`.
Document contents_of(const Game& game, const std::string& encoding = {});

}  // namespace truehit::ohr
