#include "tools/cli/targets.h"

#include <fmt/format.h>

#include "engine/evaluate/scheduler.h"
#include "engine/scenario/load.h"
#include "engine/text/error.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit::cli {
namespace {

[[noreturn]] void refuse_value(std::string_view expected, std::string_view text) {
  throw InputError(fmt::format("expected {}, but got {}.", expected, backticked(text)));
}

}  // namespace

Target into(std::string& text) {
  return [&text](const std::string& typed) { text = typed; };
}

Target into(std::optional<std::string>& text) {
  return [&text](const std::string& typed) { text = typed; };
}

Target into(std::vector<std::string>& texts) {
  return [&texts](const std::string& typed) { texts.push_back(typed); };
}

Target switch_to(bool& flag, bool value) {
  return [&flag, value](const std::string&) { flag = value; };
}

Target whole_number(unsigned& number, unsigned low, unsigned high) {
  return [&number, low, high](const std::string& typed) {
    const std::optional<std::uint64_t> value = parse_count(typed);
    if (!value || *value < low || *value > high) {
      refuse_value(fmt::format("a whole number from {} to {}", low, high), typed);
    }
    number = static_cast<unsigned>(*value);
  };
}

Target positive_number(double& number) {
  return [&number](const std::string& typed) {
    number = parse_number(typed).value_or(0);
    if (number <= 0) refuse_value("a number above 0", typed);
  };
}

Target proper_fraction(double& number) {
  return [&number](const std::string& typed) {
    number = parse_number(typed).value_or(0);
    if (number <= 0 || number >= 1) {
      refuse_value("a number between 0 and 1, or a percentage with its % sign", typed);
    }
  };
}

Argument set_option(std::vector<std::string>& assignments) {
  return {.name = "--set",
          .value = "NAME=VALUE",
          .help = "Set an input in every case, or sweep it: 0,8,16 or 10..50 or 10..50:5",
          .target = into(assignments),
          .repeatable = true};
}

Argument seed_option(std::optional<std::uint64_t>& seed) {
  return {"--seed", "N", "The seed, in place of each scenario's own",
          [&seed](const std::string& typed) { seed = parse_seed(typed); }};
}

Argument threads_option(unsigned& threads) {
  return {"--threads", "N", "Threads to use, which never changes a result (default: one a core)",
          whole_number(threads, 0, max_threads())};
}

Argument confidence_option(double& confidence) {
  return {"--confidence", "P", "The intervals' level (default: 95%)", proper_fraction(confidence)};
}

Argument subject_operand(std::string& path) {
  return {.name = "PATH",
          .help = "Give a scenario file, or a rule (a built-in name or a .rule file)",
          .target = into(path),
          .required = true};
}

Argument case_option(std::optional<std::string>& name) {
  return {"--case", "NAME", "Only the case with this name or id (default: each)", into(name)};
}

Argument format_option(std::string& format, std::vector<std::string> choices) {
  return {.name = "--format",
          .value = "NAME",
          .help = "What to print",
          .target = into(format),
          .choices = std::move(choices)};
}

}  // namespace truehit::cli
