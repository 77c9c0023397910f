#include "tools/import/ohr/names.h"

#include <fmt/format.h>

#include <set>

#include "engine/text/decode.h"
#include "engine/text/error.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit::ohr {
namespace {

bool is_accented(unsigned char code) {
  return code >= 0xc0 && code != 0xd7 && code != 0xf7;
}

// Games draw icons over accented letters too. One before a capitalised word is taken for an icon.
bool starts_with_icon(std::string_view name) {
  return name.size() > 2 && is_accented(name[0]) && name[1] >= 'A' && name[1] <= 'Z' &&
         name[2] >= 'a' && name[2] <= 'z';
}

}  // namespace

std::string readable_name(std::string_view name, const std::string& encoding) {
  if (!encoding.empty()) {
    return printable(trimmed(decode_text(std::string(name), "a name in the game", encoding)));
  }
  if (starts_with_icon(name)) name.remove_prefix(1);
  std::string text;
  for (const unsigned char code : name) {
    if ((code >= ' ' && code <= '~') || is_accented(code)) append_character(text, code);
  }
  return std::string(trimmed(text));
}

std::string Names::label(int id) const {
  const bool is_named = id >= 0 && id < std::ssize(by_id) && !by_id[id].empty();
  return fmt::format("{} #{}", is_named ? std::string_view(by_id[id]) : kind, id);
}

std::vector<int> Names::matches(std::string_view text) const {
  text = trimmed(text);
  const auto number = parse_count(text.substr(text.starts_with('#') ? 1 : 0));
  if (number && *number < by_id.size()) return {static_cast<int>(*number)};

  const std::string wanted = lowered(text);
  std::vector<int> ids;
  for (int id = 0; id < std::ssize(by_id) && !wanted.empty(); ++id) {
    if (lowered(by_id[id]) == wanted || lowered(label(id)) == wanted) ids.push_back(id);
  }
  if (ids.empty()) {
    const auto nearest = number ? std::nullopt : nearest_name(text, by_id);
    throw InputError(fmt::format("the game has no {} {}.", kind, backticked(text)),
                     (nearest ? "Did you mean " + backticked(*nearest) + "? " : "") +
                         setting("list") + " shows every id and name.");
  }
  return ids;
}

std::vector<int> Names::select(std::span<const std::string> texts) const {
  std::set<int> ids;
  for (const std::string& text : texts) {
    for (const int id : matches(text)) ids.insert(id);
  }
  return {ids.begin(), ids.end()};
}

}  // namespace truehit::ohr
