// Targets for the usual kinds of value, and the options that several commands share.
// Each variable must outlive the command.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "engine/commands/subject.h"
#include "tools/call/command.h"

namespace truehit::call {

// `Text` is a string or an optional one.
template <class Text>
Target into(Text& text) {
  return [&text](const std::string& typed) { text = typed; };
}

inline Target into(Words& texts) {
  return [&texts](const std::string& typed) { texts.push_back(typed); };
}

// Both ends count.
int parse_whole_number(const std::string& typed, int low, int high);

template <class Number>
Target whole_number(Number& number, int low, int high) {
  return [&number, low, high](const std::string& typed) {
    number = parse_whole_number(typed, low, high);
  };
}

// A number, a percentage or a fraction. `expected` says in words what `is_allowed` allows.
double parse_real_number(const std::string& typed, std::string_view expected,
                         bool (*is_allowed)(double));

Target positive_number(double& number);

enum SettingGroup : std::uint8_t {
  kWork,  // --seed, --threads, --exact-budget and --exact-memory, for every long command
  kAlpha,
  kConfidence,
  kEncoding,  // for every command that reads text
};

// The options behind Settings. Of each, the last one given counts.
void add_settings(Command& command, std::initializer_list<SettingGroup> groups);

void add_path_operand(Command& command, Subject& subject);
void add_set_option(Command& command, Words& assignments);
void add_case_option(Command& command, std::optional<std::string>& name);
void add_trials_option(Command& command, std::string help, std::optional<std::uint64_t>& trials);
void add_tolerance_option(Command& command, double& tolerance);

// --format and --out, for FrontEnd::report().
void add_report_options(Command& command);

// --out, for FrontEnd::deliver(). `extension` is as in ".csv".
void add_delivery_option(Command& command, std::string extension);

}  // namespace truehit::call
