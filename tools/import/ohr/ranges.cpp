#include "tools/import/ohr/ranges.h"

#include <set>

#include "engine/rule/compile.h"
#include "engine/scenario/sweep.h"
#include "engine/scenario/values.h"
#include "engine/text/error.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit::ohr {

std::vector<int> parse_levels(std::string_view text) {
  // As an input, a level takes the same lists and ranges as any other sweep.
  const Rule rule = compile_rule({"levels", "input level: int 0..99\n"});
  text = trimmed(text);
  const bool is_mixed =
      text.find(',') != std::string_view::npos && text.find("..") != std::string_view::npos;
  if (is_mixed || text.find('-', 1) != std::string_view::npos) {
    throw InputError("expected levels such as 10, 1..20:5 or 1,5,10, but found " +
                     backticked(text) + ".");
  }
  const std::optional<Axis> axis = parse_axis(rule, 0, text);
  if (!axis) return {static_cast<int>(parse_input(rule, rule.inputs.front(), text).scalar)};
  std::set<int> levels;
  for (std::size_t i = 0; i < axis->size(); ++i) {
    levels.insert(static_cast<int>(axis->value(i).scalar));
  }
  return {levels.begin(), levels.end()};
}

UseBounds parse_use_bounds(std::string_view text) {
  const auto refusal = [&] {
    return InputError("expected a range of uses such as 2..15, 2.. or ..15, but found " +
                      (trimmed(text).empty() ? "nothing" : backticked(text)) + ".");
  };
  const auto bound = [&](std::string_view end) -> std::optional<double> {
    if (trimmed(end).empty()) return std::nullopt;
    const std::optional<double> number = parse_number(trimmed(end));
    if (!number || *number < 0 || end.find('%') != std::string_view::npos) throw refusal();
    return number;
  };
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos || dots != text.rfind("..")) throw refusal();
  const UseBounds bounds{bound(text.substr(0, dots)), bound(text.substr(dots + 2))};
  if (!bounds.fewest && !bounds.most) throw refusal();
  if (bounds.most && bounds.fewest > bounds.most) {
    throw InputError("the range " + backticked(text) + " is empty.", "Swap its ends.");
  }
  return bounds;
}

}  // namespace truehit::ohr
