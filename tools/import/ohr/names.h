// The names of heroes, enemies, attacks and items, as people read and type them.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace truehit::ohr {

// A name in the game's font as UTF-8, which may come out empty. Without an `encoding` the font is
// taken for Latin-1 with icons, and the icons are dropped.
std::string readable_name(std::string_view name, const std::string& encoding = {});

// The readable names of one kind of thing, by id.
struct Names {
  std::string_view kind;  // "hero"
  std::vector<std::string> by_id;

  template <class Thing>
  Names(std::string_view what, const std::vector<Thing>& things, const std::string& encoding)
      : kind(what) {
    by_id.reserve(things.size());
    for (const Thing& thing : things) by_id.push_back(readable_name(thing.name, encoding));
  }

  // "Troll #2". Names can be blank or repeated, so the id is what makes it unique and stable.
  std::string label(int id) const;

  // The ids that `text` stands for: "2", "#2", "Troll #2", or every "troll" in any letter case.
  // Throws an InputError if there is none.
  std::vector<int> matches(std::string_view text) const;

  // The ids that any of `texts` stands for, in ascending order and without repeats.
  std::vector<int> select(std::span<const std::string> texts) const;
};

}  // namespace truehit::ohr
