// A command: a CLI11 app, from which the parser, the help, the man page and completions all come.
//
// To add one, write commands/NAME.cpp with `void add_NAME(Command&)`, and list it in commands.inc.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "tools/cli/console.h"

namespace truehit::cli {

using Words = std::vector<std::string>;

// Takes one value as it was typed. It may throw an InputError that says what was expected.
using Target = std::function<void(const std::string&)>;

struct Example {
  std::string purpose;
  std::string line;
};

class Command : public CLI::App {
 public:
  // `full_name` is the words that lead to the command, as in "truehit import ohr".
  Command(std::string full_name, std::string summary);

  // A request, or anything else for targets to fill, that lives as long as the command.
  template <class Value>
  Value& make() {
    return *static_cast<Value*>(owned_.emplace_back(std::make_shared<Value>()).get());
  }

  Command& subcommand(const std::string& name, std::string summary);

  // A required operand. One named as in "PATH..." takes all that are left.
  CLI::Option* operand(const std::string& name, std::string help, Target target);

  // Options with a value, which may not be empty. `form` is as in "--seed N".
  // A second option() is an error, since it would drop part of the question. Of a setting(), like
  // --trials, the last counts, so that a script can override a default. A list() keeps every value.
  CLI::Option* option(const std::string& form, std::string help, Target target);
  CLI::Option* setting(const std::string& form, std::string help, Target target);
  CLI::Option* list(const std::string& form, std::string help, Words& values);

  // A setting whose value is one of `choices`, in any letter case.
  void choice(const std::string& form, const std::string& help, const Words& choices,
              Target target);

  void flag(const std::string& name, std::string help, bool& variable, bool value = true);

  // Follows the names of subcommands at the start of `words`, and removes them.
  Command& named_by(std::span<const std::string>& words);

  // Hands the words that follow the command's name to their targets, or throws an InputError.
  void read(std::span<const std::string> words);

  std::vector<const Command*> subcommands() const;

  std::string called;
  std::string details;
  std::vector<Example> examples;  // a test runs them in order, beside a copy of scenarios/
  SharedOptions shared;
  std::function<int(Console&)> run;  // gives the exit status; null if there are subcommands

 private:
  std::vector<std::shared_ptr<void>> owned_;
};

// As in "--seed N" or "PATH...".
std::string form_of(const CLI::Option& argument);

// Whether `word` names an option of `command` that takes the next word as its value.
bool awaits_value(const Command& command, const std::string& word);

#define TRUEHIT_COMMAND(name) void add_##name(Command& program);
#include "tools/cli/commands.inc"
#undef TRUEHIT_COMMAND

}  // namespace truehit::cli
