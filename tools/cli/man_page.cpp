#include <fmt/format.h>

#include "tools/cli/console.h"
#include "tools/cli/help.h"

namespace truehit::cli {
namespace {

// One line of text, in which roff obeys nothing and swaps no character for a typographic one.
std::string roff(std::string_view text) {
  std::string line = "\\&";
  for (const char c : text) {
    switch (c) {
      case '\\': line += "\\e"; break;
      case '-': line += "\\-"; break;
      case '\'': line += "\\(aq"; break;
      case '`': line += "\\(ga"; break;
      case '"': line += "\\(dq"; break;
      case '\n': line += ' '; break;
      default: line += c;
    }
  }
  return line + '\n';
}

std::string roff_item(const std::string& term, const std::string& meaning) {
  return ".TP\n.B " + roff(term) + roff(meaning);
}

std::string roff_description(const Command& command) {
  std::string text = roff(command.summary + '.');
  if (!command.details.empty()) text += roff(command.details);
  for (const Argument& argument : command.arguments) {
    text += roff_item(argument.form, help_of(argument));
  }
  for (const call::Example& example : command.examples) {
    text += ".PP\n" + roff(example.purpose + ':') + ".RS\n.EX\n" + roff(example.line);
    text += ".EE\n.RE\n";
  }
  return text;
}

std::string roff_subcommands(const Command& parent) {
  std::string text;
  for (const Command& command : parent.subcommands) {
    text += ".SS " + roff(usage_line(command));
    text += roff_description(command) + roff_subcommands(command);
  }
  return text;
}

}  // namespace

std::string man_page(const Command& program) {
  std::string page = ".TH TRUEHIT 1 \"\" \"truehit " TRUEHIT_VERSION "\"\n";
  page += fmt::format(".SH NAME\n{} \\- {}\n", program.called, program.summary);
  page += ".SH SYNOPSIS\n.B " + roff(usage_line(program));
  page += ".SH DESCRIPTION\n" + roff_description(program);
  page += ".SH COMMANDS\n" + roff_subcommands(program);
  page += ".SH EXIT STATUS\n";
  for (const auto& [status, meaning] :
       {std::pair{kPassed, "Everything passed."},
        {kFailed, "A check failed."},
        {kBadInput, "Bad input or usage, or output that could not be written."},
        {kInterrupted, "Interrupted."},
        {kClosedPipe, "Standard output was closed early."}}) {
    page += roff_item(std::to_string(status), meaning);
  }
  return page + ".SH SEE ALSO\n" +
         roff("The manual, in share/doc/truehit under the installation's prefix, such as /usr.");
}

}  // namespace truehit::cli
