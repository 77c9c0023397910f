#include "engine/scenario/keys.h"

#include <algorithm>
#include <vector>

#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit {

bool is_remark(std::string_view key) {
  return key == "description" || key == "note" || key == "$schema";
}

void check_keys(JsonValue object, std::initializer_list<std::string_view> known) {
  for (const JsonValue member : object.members()) {
    const std::string_view key = member.key();
    if (is_remark(key) || std::ranges::find(known, key) != known.end()) continue;
    std::vector<std::string> names(known.begin(), known.end());
    names.insert(names.end(), {"description", "note"});
    member.fail_at_key("unknown key " + backticked(key) + ".", spelling_hint(key, names));
  }
}

std::string read_lines(JsonValue json) {
  if (!json.is(JsonKind::kList)) return std::string(json.string());
  std::string text;
  for (const JsonValue line : json.elements()) text.append(line.string()).append("\n");
  if (!text.empty()) text.pop_back();
  return text;
}

std::string read_remarks(JsonValue object) {
  std::string text;
  for (const std::string_view key : {"description", "note"}) {
    const std::optional<JsonValue> remark = object.find(key);
    if (!remark || remark->is(JsonKind::kNull)) continue;
    if (!text.empty()) text += '\n';
    text += read_lines(*remark);
  }
  return text;
}

}  // namespace truehit
