#include "tools/python/native/spelling.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/text/json_writer.h"
#include "engine/text/numbers.h"

namespace truehit::python {
namespace {

// Without the quotes that a shell would need.
std::string unquoted(const std::string& value) {
  const bool is_quoted =
      value.size() > 1 && value.find_first_of("\"'`") == 0 && value.back() == value.front();
  return is_quoted ? value.substr(1, value.size() - 2) : value;
}

}  // namespace

std::string parameter_name(const std::string& setting) {
  if (setting == "for") return "vary";
  std::string name = setting.substr(setting.starts_with("no-") ? 3 : 0);
  std::ranges::replace(name, '-', '_');
  return name;
}

std::string keyword_spelling(const SettingName& setting) {
  const std::string name = parameter_name(setting.name);
  const std::string value = unquoted(setting.value);
  const std::string literal = parse_count(value) ? value : json_string(value);
  if (name == "out") return value.empty() ? "`save()`" : fmt::format("`save({})`", literal);
  if (setting.name.starts_with("no-")) return fmt::format("`{}=False`", name);
  if (name == "all" || name == "list" || name == "source") return fmt::format("`{}=True`", name);
  if (value.empty()) return fmt::format("`{}`", name);
  const bool is_key = name == "formulas" || (name == "set" && value.find('=') == std::string::npos);
  return is_key ? fmt::format("`{}[{}]`", name, literal) : fmt::format("`{}={}`", name, literal);
}

}  // namespace truehit::python
