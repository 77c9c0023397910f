#include "tools/import/ohr/lumps.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/text/strings.h"

namespace truehit::ohr {
namespace {

constexpr std::size_t kLongestLumpName = 50;
constexpr SizeLimit kLumpLimit{std::size_t{64} << 20, "a lump of battle data"};

bool holds_battle_data(std::string_view name) {
  constexpr std::array kEndings{"archinym.lmp", "binsize.bin", "fixbits.bin", "attack.bin",
                                "heroes.reld",  "items.reld",  ".gen",        ".dt0",
                                ".dt1",         ".dt6",        ".itm"};
  return std::ranges::any_of(kEndings, [&](const char* ending) { return name.ends_with(ending); });
}

bool is_lump_name(std::string_view name) {
  return !name.empty() && name.size() <= kLongestLumpName &&
         std::ranges::none_of(name, [](unsigned char byte) { return byte < ' '; });
}

// Two little-endian halves, the high one first.
std::size_t lump_size(std::string_view field) {
  const auto byte = [&](std::size_t i) -> std::size_t {
    return static_cast<unsigned char>(field[i]);
  };
  return byte(1) << 24 | byte(0) << 16 | byte(3) << 8 | byte(2);
}

[[noreturn]] void refuse_lump(std::size_t offset, std::string_view fault) {
  if (offset == 0) {
    throw InputError("not an OHRRPGCE game, or cut off near its start.",
                     "Give a .rpg file or a .rpgdir folder, and unpack a .zip first.");
  }
  throw damaged_game(fmt::format("cut off or corrupted at byte {}: {}.", offset, fault));
}

}  // namespace

Lumps unlump(std::string_view bytes) {
  Lumps lumps;
  std::size_t offset = 0;
  do {
    const std::string_view rest = bytes.substr(offset);
    const std::string_view name = rest.substr(0, rest.find('\0'));
    const std::size_t header = name.size() + 5;
    if (!is_lump_name(name) || header > rest.size()) {
      refuse_lump(offset, "expected a lump's name and size");
    }
    const std::size_t size = lump_size(rest.substr(name.size() + 1));
    if (size > rest.size() - header) {
      refuse_lump(offset, fmt::format("the lump {} should have {} bytes, but only {} are left",
                                      backticked(name), size, rest.size() - header));
    }
    if (holds_battle_data(lowered(name))) lumps[lowered(name)] = rest.substr(header, size);
    offset += header + size;
  } while (offset < bytes.size());
  return lumps;
}

Lumps read_lump_folder(const std::filesystem::path& folder, const Files& files) {
  Lumps lumps;
  for (const std::filesystem::path& path : files.list(folder)) {
    const std::string name = lowered(path.filename().string());
    // macOS leaves a hidden ._NAME beside each file that it copies.
    if (holds_battle_data(name) && !name.starts_with('.') &&
        files.kind(path) == Files::Kind::kFile) {
      lumps[name] = files.read(path, kLumpLimit);
    }
  }
  return lumps;
}

}  // namespace truehit::ohr
