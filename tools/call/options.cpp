#include "tools/call/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "engine/evaluate/scheduler.h"
#include "engine/scenario/load.h"
#include "engine/text/decode.h"
#include "engine/text/error.h"
#include "engine/text/json.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit::call {
namespace {

[[noreturn]] void refuse_value(std::string_view expected, std::string_view typed) {
  throw InputError(fmt::format("expected {}, but got {}.", expected, backticked(typed)));
}

Target proper_fraction(double& number) {
  return [&number](const std::string& typed) {
    number = parse_real_number(typed, "a number between 0 and 1, or a percentage with its % sign",
                               [](double value) { return value > 0 && value < 1; });
  };
}

// Goes by the keys, so that a scenario with a mistake in it counts too. Of the reports that share a
// key with scenarios, a rule's description has "outputs", and all others have a "format".
bool is_scenario(std::string text) {
  if (text.starts_with(R"({"format")")) return false;  // spares parsing a long result
  std::optional<JsonDocument> document;
  try {
    text = decode_text(text, "", "", {});
    document.emplace("", text);
  } catch (const InputError&) {
    document.reset();
  }
  if (document && !document->root().is(JsonKind::kObject)) return false;
  const auto has = [&](std::string_view key) {
    return document ? document->root().find(key).has_value()
                    : text.find(json_string(key)) != std::string::npos;
  };
  return !has("format") && !has("outputs") &&
         std::ranges::any_of(std::array{"rule", "inputs", "sweep", "claims", "cases"}, has);
}

// An empty variable in `--out $FILE a.json b.json` makes a scenario the file to write.
void refuse_to_replace_scenario(const std::filesystem::path& path) {
  std::error_code missing;
  if (lowered(path.extension().string()) != ".json" || !is_regular_file(path, missing)) return;
  std::string text;
  try {
    text = disk().read(path, {kMaxScenarioBytes, "a scenario"});
  } catch (const InputError&) {
    return;  // what cannot be read cannot be run as a scenario either
  }
  if (!is_scenario(std::move(text))) return;
  throw InputError("this would overwrite the scenario " + printable(path.string()) + ".",
                   "Name another file for the results, or delete the scenario first.");
}

}  // namespace

int parse_whole_number(const std::string& typed, int low, int high) {
  const std::optional<std::uint64_t> value = parse_count(typed);
  if (!value || std::cmp_less(*value, low) || std::cmp_greater(*value, high)) {
    refuse_value(fmt::format("a whole number from {} to {}", low, high), typed);
  }
  return static_cast<int>(*value);
}

double parse_real_number(const std::string& typed, std::string_view expected,
                         bool (*is_allowed)(double)) {
  const std::optional<double> value = parse_number_or_fraction(typed);
  if (!value || !is_allowed(*value)) refuse_value(expected, typed);
  return *value;
}

Target positive_number(double& number) {
  return [&number](const std::string& typed) {
    number = parse_real_number(typed, "a number above 0", [](double value) { return value > 0; });
  };
}

void add_settings(Command& command, std::initializer_list<SettingGroup> groups) {
  Settings& settings = command.shared.settings;
  const auto add = [&](SettingGroup group, const char* form, const char* help, Target target) {
    if (std::ranges::count(groups, group) > 0) command.setting(form, help, std::move(target));
  };
  add(kWork, "--seed N", "The seed, in place of each scenario's own",
      [&settings](const std::string& typed) { settings.seed = parse_seed(typed); });
  add(kWork, "--threads N", "Threads to use, which never changes a result (default: one a core)",
      whole_number(settings.threads, 0, static_cast<int>(max_threads())));
  add(kWork, "--exact-budget SECONDS", "The work allowed for a case's exact values (default: 1)",
      positive_number(settings.budget.seconds));
  add(kWork, "--exact-memory MB", "The memory allowed for a case's exact values (default: 256)",
      positive_number(settings.budget.megabytes));
  add(kAlpha, "--alpha P", "The chance of any false alarm in the whole command (default: 0.001)",
      proper_fraction(settings.alpha));
  add(kConfidence, "--confidence P", "The intervals' level (default: 95%)",
      proper_fraction(settings.confidence));
  add(kEncoding, "--encoding NAME", "The encoding of files that are not Unicode, such as shift-jis",
      [&settings](const std::string& typed) { check_encoding(settings.encoding = typed); });
}

void add_path_operand(Command& command, Subject& subject) {
  command.operand("PATH", "Give a scenario file, or a rule (a built-in name or a .rule file)",
                  into(subject.paths));
}

void add_set_option(Command& command, Words& assignments) {
  command.list("--set NAME=VALUE",
               "Set an input in every case, or sweep it: 0,8,16 or 10..50 or 10..50:5",
               assignments);
}

void add_case_option(Command& command, std::optional<std::string>& name) {
  command.option("--case NAME",
                 "Only the case with this name or id, or a part of it (default: each)", into(name));
}

void add_trials_option(Command& command, std::string help, std::optional<std::uint64_t>& trials) {
  command.setting("--trials N", std::move(help),
                  [&trials](const std::string& typed) { trials = parse_trials(typed); });
}

void add_tolerance_option(Command& command, double& tolerance) {
  const auto target = [&tolerance](const std::string& typed) {
    tolerance =
        parse_real_number(typed, "a number of 0 or more", [](double value) { return value >= 0; });
  };
  command.setting("--tolerance X",
                  "A drift from the baseline that is accepted, such as 0.001 or 0.1%", target);
}

void add_report_options(Command& command) {
  command.choice("--format NAME", "What to print", format_names(), into(command.shared.format))
      .directs_output = true;
  const auto target = [&paths = command.shared.out](const std::string& path) {
    format_of_file(path);  // refuses an unknown extension
    refuse_to_replace_scenario(path);
    paths.push_back(path);
  };
  Argument& out = command.option(
      "--out FILE", "Also write the results to FILE, in the format of its extension", target);
  out.repeats = Argument::Repeats::kAllCount;
  out.directs_output = true;
}

void add_delivery_option(Command& command, std::string extension) {
  const auto target = [&paths = command.shared.out,
                       extension = std::move(extension)](const std::string& typed) {
    std::filesystem::path path = typed;
    if (path.has_extension() && lowered(path.extension().string()) != extension) {
      // As in log.csv.gz.
      if (lowered(path.stem().extension().string()) == extension) path.replace_extension();
      throw InputError("this command writes a " + extension + " file.",
                       "Try " + setting("out", path.replace_extension(extension)));
    }
    paths.push_back(typed);
  };
  command.option("--out FILE", "Write to FILE instead of standard output", target).directs_output =
      true;
}

}  // namespace truehit::call
