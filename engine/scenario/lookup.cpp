#include "engine/scenario/lookup.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/text/error.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit {
namespace {

template <class Named>
std::size_t index_of_name(const Rule& rule, const std::vector<Named>& things, std::string_view noun,
                          std::string_view name) {
  const auto found = std::ranges::find(things, name, &Named::name);
  if (found != things.end()) return found - things.begin();
  throw InputError(
      fmt::format("the rule {} has no {} {}.", backticked(rule.name), noun, backticked(name)),
      spelling_hint(name, names_in(things)));
}

}  // namespace

std::optional<std::size_t> find_input(const Rule& rule, std::string_view name) {
  const auto found = std::ranges::find(rule.inputs, name, &Input::name);
  if (found == rule.inputs.end()) return std::nullopt;
  return found - rule.inputs.begin();
}

std::size_t input_named(const Rule& rule, std::string_view name) {
  return index_of_name(rule, rule.inputs, "input", name);
}

std::size_t output_named(const Rule& rule, std::string_view name) {
  return index_of_name(rule, rule.outputs, "output", name);
}

}  // namespace truehit
