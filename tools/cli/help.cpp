#include "tools/cli/help.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/report/document/columns.h"

namespace truehit::cli {
namespace {

void print_title(Page& page, const std::string& title) {
  page.line();
  page.line({{title, Tone::kStrong}});
}

}  // namespace

std::string spelled_out(const Argument& argument) {
  if (argument.is_operand()) return argument.name + (argument.repeatable ? "..." : "");
  return argument.value.empty() ? argument.name : argument.name + ' ' + argument.value;
}

std::string usage_line(const Command& command, const std::string& called) {
  if (!command.subcommands.empty()) return called + " COMMAND ...";
  std::string line = called;
  for (const Argument& argument : command.arguments) {
    if (argument.required) {
      line += ' ' + spelled_out(argument);
    } else if (argument.is_operand()) {
      line += " [" + spelled_out(argument) + ']';
    }
  }
  return line + " [OPTIONS]";
}

std::string argument_help(const Argument& argument) {
  std::string help = argument.help;
  if (!argument.choices.empty()) help += fmt::format(": {}", fmt::join(argument.choices, ", "));
  return argument.repeatable && !argument.is_operand() ? help + " (repeatable)" : help;
}

void print_help(Page& page, const Command& command, const std::string& called) {
  page.paragraph({command.summary + '.'});
  page.line();
  page.line({{"Usage: ", Tone::kStrong}, {usage_line(command, called)}});
  if (!command.details.empty()) {
    page.line();
    page.paragraph({command.details});
  }

  Columns list({{}, {}});
  for (const Command& subcommand : command.subcommands) {
    list.add_row({{subcommand.name}, {subcommand.summary}});
  }
  for (const Argument& argument : command.arguments) {
    list.add_row({{spelled_out(argument)}, {argument_help(argument)}});
  }
  print_title(page, command.subcommands.empty() ? "Arguments:" : "Commands:");
  list.print(page);

  print_title(page, "Examples:");
  for (const Example& example : command.examples) {
    page.line({{"  # " + example.purpose, Tone::kFaint}});
    page.line({{"  " + example.line}});
  }
}

}  // namespace truehit::cli
