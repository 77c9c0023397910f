// What every function of the installed header does around its command.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "engine/api/include/truehit/truehit.h"
#include "engine/evaluate/control.h"

namespace truehit::api {

// Calls `command` with the options in the engine's terms, and throws its errors in the header's.
void call(const Options& options,
          const std::function<void(const Settings&, const Control&)>& command);

inline std::optional<std::string> unless_empty(const std::string& text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

}  // namespace truehit::api
