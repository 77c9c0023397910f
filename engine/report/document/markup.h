// Users' text as XML and HTML take it.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "engine/text/strings.h"

namespace truehit::report {

// Fit for an element's content or an attribute in double quotes. What XML cannot hold at all, such
// as a control character, is spelled out as it is for a terminal.
inline std::string markup_text(std::string_view raw) {
  using Escape = std::pair<std::string_view, std::string_view>;
  static constexpr std::array<Escape, 7> kEscapes{{{"&", "&amp;"},
                                                   {"<", "&lt;"},
                                                   {">", "&gt;"},
                                                   {"\"", "&quot;"},
                                                   {"\n", "&#10;"},
                                                   {"\xef\xbf\xbe", "\\ufffe"},
                                                   {"\xef\xbf\xbf", "\\uffff"}}};
  std::string text = printable_lines(raw);
  for (const auto& [from, to] : kEscapes) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
      text.replace(at, from.size(), to);
    }
  }
  return text;
}

}  // namespace truehit::report
