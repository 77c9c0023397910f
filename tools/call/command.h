// A command as it is declared, once for all front ends. The command line's parser, help, man page
// and completions come from it, and so do the arguments of a call from Python or a page.
//
// To add one, write commands/NAME.cpp with `void add_NAME(Command&)`, and list it in commands.inc.
#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "tools/call/front_end.h"

namespace truehit::call {

using Words = std::vector<std::string>;

// Takes one value as it was typed. It may throw an InputError that says what was expected.
using Target = std::function<void(const std::string&)>;

struct Argument {
  enum class Kind : std::uint8_t { kOperand, kOption, kFlag };
  enum class Repeats : std::uint8_t { kNever, kLastCounts, kAllCount };

  Kind kind = Kind::kOption;
  std::string name;  // "--seed" or "PATH"
  std::string form;  // "--seed N" or "PATH..."
  std::string help;
  Target target;  // a flag's is called once, with any text
  Repeats repeats = Repeats::kNever;
  bool is_required = false;
  bool directs_output = false;  // as --format and --out do, which a call does not take
  Words choices;

  // The name in messages, as setting() takes it: "exact-budget" or "path".
  std::string setting_name() const;

  // The name in a call: "exact_budget" or "path".
  std::string key() const;
};

struct Example {
  std::string purpose;
  std::string line;
};

// The values of the options in options.h.
struct SharedOptions {
  Settings settings;
  std::string format = "table";
  Words out;
  bool every_row = false;
};

// Its targets point into it, so it stays in one place, and is filled and run only once.
class Command {
 public:
  // `full_name` is the words that lead to the command, as in "truehit import ohr".
  Command(std::string full_name, std::string one_line);
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;

  // A request, or anything else for targets to fill, that lives as long as the command.
  template <class Value>
  Value& make() {
    return *static_cast<Value*>(owned_.emplace_back(std::make_shared<Value>()).get());
  }

  Command& subcommand(const std::string& word, std::string one_line);

  // A required operand. One whose form is as in "PATH..." takes all that are left.
  Argument& operand(const std::string& form, std::string help, Target target);

  // Options with a value, which may not be empty. `form` is as in "--seed N".
  // A second option() is an error, since it would drop part of the question. Of a setting(), like
  // --trials, the last counts, so that a script can override a default. A list() keeps every value.
  Argument& option(const std::string& form, std::string help, Target target);
  Argument& setting(const std::string& form, std::string help, Target target);
  Argument& list(const std::string& form, std::string help, Words& values);

  // A setting whose value is one of `choices`, in any letter case.
  Argument& choice(const std::string& form, const std::string& help, const Words& choices,
                   Target target);

  void flag(const std::string& form, std::string help, bool& variable, bool value = true);

  // Both give null if there is none of that name.
  Command* find_subcommand(const std::string& word);
  const Argument* find_argument(const std::string& word) const;

  Words subcommand_names() const;

  std::string called;
  std::string name;  // the last word of `called`
  std::string summary;
  std::string details;
  std::vector<Example> examples;  // a test runs them in order, beside a copy of scenarios/
  std::list<Argument> arguments;
  std::list<Command> subcommands;
  SharedOptions shared;
  std::function<int(FrontEnd&)> run;  // gives the exit status; null if there are subcommands

 private:
  std::vector<std::shared_ptr<void>> owned_;
};

// Gives `program` every command in commands.inc.
void add_commands(Command& program);

#define TRUEHIT_COMMAND(name) void add_##name(Command& program);
#include "tools/call/commands.inc"
#undef TRUEHIT_COMMAND

void add_kancolle_log(Command& parent);

}  // namespace truehit::call
