#include "tools/import/kancolle/log/discreet_json.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "engine/text/decode.h"
#include "engine/text/numbers.h"

namespace truehit::kancolle {
namespace {

// Whether a string or a bracket is still open where the text ends.
bool ends_open(std::string_view text) {
  std::ptrdiff_t depth = 0;
  bool is_in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (is_in_string && text[at] == '\\') {
      ++at;
    } else if (text[at] == '"') {
      is_in_string = !is_in_string;
    } else if (!is_in_string) {
      depth += (text[at] == '{' || text[at] == '[') - (text[at] == '}' || text[at] == ']');
    }
  }
  return is_in_string || depth > 0;
}

}  // namespace

std::unique_ptr<JsonDocument> parse_discreetly(const std::string& name, std::string bytes) {
  const bool is_cut_off = ends_open(bytes);
  try {
    return std::make_unique<JsonDocument>(name, decode_text(std::move(bytes), name));
  } catch (const InputError& error) {
    const Place& place = error.diagnostics().front().place;
    throw InputError(Place{name, place.line, place.column},
                     is_cut_off ? "the JSON ends too soon: the file seems cut off."
                                : "this is not valid JSON: the file is corrupt.");
  }
}

double DiscreetValue::number(double low, double high) const {
  const std::optional<double> value = parse_number(json_.text());
  if (!value || *value < low || *value > high) {
    fail(fmt::format("expected a number from {} to {}.", low, high));
  }
  return *value;
}

int DiscreetValue::whole(int low, int high) const {
  const double value = number(low, high);
  if (value != std::floor(value)) fail("expected a whole number.");
  return static_cast<int>(value);
}

std::vector<DiscreetValue> DiscreetValue::elements(std::size_t least) const {
  if (!json_.is(JsonKind::kList)) fail("expected a list in [ ].");
  const std::vector<JsonValue> found = json_.elements();
  if (found.size() < least) fail(fmt::format("expected a list of {} or more.", least));
  return {found.begin(), found.end()};
}

std::optional<DiscreetValue> DiscreetValue::find(std::string_view key) const {
  if (!json_.is(JsonKind::kObject)) fail("expected an object in { }.");
  const std::optional<JsonValue> member = json_.find(key);
  if (!member || member->is(JsonKind::kNull)) return std::nullopt;
  return DiscreetValue(*member);
}

DiscreetValue DiscreetValue::at(std::string_view key) const {
  const std::optional<DiscreetValue> member = find(key);
  if (!member) fail(fmt::format("`{}` is missing.", key));
  return *member;
}

}  // namespace truehit::kancolle
