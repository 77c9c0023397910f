// What every function of the installed header does around its command.
#pragma once

#include <functional>
#include <optional>
#include <sstream>
#include <string>

#include "engine/api/include/truehit/truehit.h"
#include "engine/evaluate/control.h"
#include "engine/report/formats.h"

namespace truehit::api {

// Calls `command` with the options in the engine's terms, and throws its errors in the header's.
void call(const Options& options,
          const std::function<void(const Settings&, const Control&)>& command);

template <class Result>
Answer answer_of(const Result& result, const Options& options) {
  const auto written = [&](const std::string& format) {
    std::ostringstream out;
    if (!format.empty()) write_report(out, result, format_named(format), {});
    return out.str();
  };
  Answer answer{true, written("json"), written(options.format)};
  if constexpr (requires { result.passed(); }) answer.passed = result.passed();
  return answer;
}

inline std::optional<std::string> unless_empty(const std::string& text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

}  // namespace truehit::api
