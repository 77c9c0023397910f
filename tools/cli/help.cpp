#include "tools/cli/help.h"

#include <fmt/format.h>

namespace truehit::cli {

std::string usage_line(const Command& command) {
  if (!command.run) return command.called + " COMMAND ...";
  std::string line = command.called;
  for (const Argument& argument : command.arguments) {
    if (argument.is_required) {
      line += ' ' + argument.form;
    } else if (argument.kind == Argument::Kind::kOperand) {
      line += fmt::format(" [{}]", argument.form);
    }
  }
  return line + " [OPTIONS]";
}

std::string help_of(const Argument& argument) {
  const bool repeats =
      argument.kind != Argument::Kind::kOperand && argument.repeats == Argument::Repeats::kAllCount;
  return argument.help + (repeats ? " (repeatable)" : "");
}

Document help_of(const Command& command) {
  Table list{.columns = {{}, {}}};
  for (const Command& child : command.subcommands) {
    list.rows.push_back({{child.name}, {child.summary}});
  }
  for (const Argument& argument : command.arguments) {
    list.rows.push_back({{argument.form}, {help_of(argument)}});
  }
  std::string examples;
  for (const call::Example& example : command.examples) {
    examples += fmt::format("# {}\n{}\n", example.purpose, example.line);
  }
  examples.pop_back();

  Document help{
      .blocks = {Paragraph{command.summary + '.'}, Heading{"Usage: " + usage_line(command)}}};
  if (!command.details.empty()) help.blocks.emplace_back(Paragraph{command.details});
  if (!list.rows.empty()) {
    help.blocks.insert(help.blocks.end(),
                       {Heading{command.run ? "Arguments:" : "Commands:"}, std::move(list)});
  }
  help.blocks.insert(help.blocks.end(), {Heading{"Examples:"}, Listing{examples}});
  return help;
}

}  // namespace truehit::cli
