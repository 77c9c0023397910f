// Users' text as XML and HTML take it.
#pragma once

#include <string>
#include <string_view>

namespace truehit::report {

// Fit for an element's content or an attribute in double quotes. What XML cannot hold at all, such
// as a control character, is spelled out as it is for a terminal.
std::string markup_text(std::string_view text);

}  // namespace truehit::report
