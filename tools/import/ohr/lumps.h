// The parts ("lumps") of an OHRRPGCE game that hold its battle data.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "engine/text/error.h"
#include "engine/text/files.h"

namespace truehit::ohr {

// The lumps' bytes, by name in lower case. Maps, pictures and music are left out.
using Lumps = std::map<std::string, std::string, std::less<>>;

// Splits the bytes of a .rpg file. Throws an InputError that names the byte where it went wrong.
Lumps unlump(std::string_view bytes);

// Reads a .rpgdir, which has a file for each lump.
Lumps read_lump_folder(const std::filesystem::path& folder, const Files& files);

inline InputError damaged_game(std::string message) {
  return InputError(std::move(message), "Try a fresh copy.");
}

}  // namespace truehit::ohr
