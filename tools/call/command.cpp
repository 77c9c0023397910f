#include "tools/call/command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "engine/text/error.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit::call {

std::string Argument::setting_name() const {
  return kind == Kind::kOperand ? lowered(name) : name.substr(2);
}

std::string Argument::key() const {
  std::string key = setting_name();
  std::ranges::replace(key, '-', '_');
  return key;
}

Command::Command(std::string full_name, std::string one_line)
    : called(std::move(full_name)),
      name(called.substr(called.rfind(' ') + 1)),
      summary(std::move(one_line)) {}

Command& Command::subcommand(const std::string& word, std::string one_line) {
  return subcommands.emplace_back(called + ' ' + word, std::move(one_line));
}

Argument& Command::operand(const std::string& form, std::string help, Target target) {
  return arguments.emplace_back(Argument{
      .kind = Argument::Kind::kOperand,
      .name = form.substr(0, form.find('.')),
      .form = form,
      .help = std::move(help),
      .target = std::move(target),
      .repeats = form.ends_with("...") ? Argument::Repeats::kAllCount : Argument::Repeats::kNever,
      .is_required = true});
}

Argument& Command::option(const std::string& form, std::string help, Target target) {
  const std::string word = form.substr(0, form.find(' '));
  Target blaming = [word, target = std::move(target)](const std::string& value) {
    reading_setting(word.substr(2), [&] { target(value); });
  };
  return arguments.emplace_back(
      Argument{.name = word, .form = form, .help = std::move(help), .target = std::move(blaming)});
}

Argument& Command::setting(const std::string& form, std::string help, Target target) {
  Argument& added = option(form, std::move(help), std::move(target));
  added.repeats = Argument::Repeats::kLastCounts;
  return added;
}

Argument& Command::list(const std::string& form, std::string help, Words& values) {
  Argument& added = option(form, std::move(help),
                           [&values](const std::string& value) { values.push_back(value); });
  added.repeats = Argument::Repeats::kAllCount;
  return added;
}

Argument& Command::choice(const std::string& form, const std::string& help, const Words& choices,
                          Target target) {
  Target checking = [choices, target = std::move(target)](const std::string& value) {
    if (std::ranges::count(choices, lowered(value)) > 0) return target(lowered(value));
    throw InputError(backticked(value) + " is not a choice.", spelling_hint(value, choices));
  };
  Argument& added =
      setting(form, fmt::format("{}: {}", help, fmt::join(choices, ", ")), std::move(checking));
  added.choices = choices;
  return added;
}

void Command::flag(const std::string& form, std::string help, bool& variable, bool value) {
  arguments.push_back({.kind = Argument::Kind::kFlag,
                       .name = form,
                       .form = form,
                       .help = std::move(help),
                       .target = [&variable, value](const std::string&) { variable = value; },
                       .repeats = Argument::Repeats::kLastCounts});
}

Command* Command::find_subcommand(const std::string& word) {
  const auto found = std::ranges::find(subcommands, word, &Command::name);
  return found != subcommands.end() ? &*found : nullptr;
}

const Argument* Command::find_argument(const std::string& word) const {
  const auto found = std::ranges::find(arguments, word, &Argument::name);
  return found != arguments.end() ? &*found : nullptr;
}

Words Command::subcommand_names() const {
  Words names;
  names.reserve(subcommands.size());
  for (const Command& child : subcommands) names.push_back(child.name);
  return names;
}

void add_commands(Command& program) {
#define TRUEHIT_COMMAND(name) add_##name(program);
#include "tools/call/commands.inc"
#undef TRUEHIT_COMMAND
}

}  // namespace truehit::call
