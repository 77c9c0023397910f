// What `import ohr --list` prints.
#pragma once

#include "engine/report/document/page.h"
#include "tools/import/ohr/game.h"

namespace truehit::ohr {

// The heroes, enemies, attacks and items that are in use, with their ids.
void print_contents(Page& page, const Game& game);

}  // namespace truehit::ohr
