#include "engine/report/document/markup.h"

#include <algorithm>
#include <array>

#include "engine/text/strings.h"

namespace truehit::report {

std::string markup_text(std::string_view text) {
  using Escape = std::pair<std::string_view, std::string_view>;
  static constexpr std::array<Escape, 7> kEscapes{{{"&", "&amp;"},
                                                   {"<", "&lt;"},
                                                   {">", "&gt;"},
                                                   {"\"", "&quot;"},
                                                   {"\n", "&#10;"},
                                                   {"\xef\xbf\xbe", "\\ufffe"},
                                                   {"\xef\xbf\xbf", "\\uffff"}}};
  const std::string safe = printable_lines(text);
  std::string escaped;
  for (std::string_view rest = safe; !rest.empty();) {
    const auto found = std::ranges::find_if(
        kEscapes, [&](const Escape& escape) { return rest.starts_with(escape.first); });
    const bool is_plain = found == kEscapes.end();
    escaped += is_plain ? rest.substr(0, 1) : found->second;
    rest.remove_prefix(is_plain ? 1 : found->first.size());
  }
  return escaped;
}

}  // namespace truehit::report
