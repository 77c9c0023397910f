// Any command as one function, for front ends that have no command line:
//
//   const Reply reply = perform({.command = "run",
//                                .arguments = {{"path", {"ohr-wiki"}}, {"set", {"aim=20",
//                                "dodge=16"}}}});
//   reply.written("html");
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/call/command.h"

namespace truehit::call {

// By Argument::key(), each with its values as they would be typed. A flag's is "true" or "false".
// An argument with no values is not given.
using Arguments = std::map<std::string, Words>;

struct Call {
  std::string command;  // "run" or "import kancolle-log"
  Arguments arguments;
  // Contents by path, which go before those of Control::files. A path's folders exist too.
  std::map<std::string, std::string> files;
  Spelling spelling = library_spelling;          // of settings, in reports and importers' notes
  std::function<void(RunRequest&)> prepare_run;  // adds what no text can say, such as a function
};

struct Reply {
  int status = kPassed;  // the command line's exit status
  // Empty if there is `text` in its place. With a baseline it writes what the command line would.
  Report report;
  std::optional<std::string> text;         // an imported scenario, a log or a rule's source
  std::shared_ptr<const Results> results;  // of a run, also of one that was stopped
  Report comparison;                       // of a run with its baseline
  std::vector<Message> notes;              // what an importer assumed, skipped and wrote
  std::vector<Diagnostic> complaints;      // what an importer could not read, and went on after
  ReportOptions options;                   // as the call asked

  bool passed() const { return status == kPassed; }

  // The report in one of format_names(), or else the text, whatever the format.
  std::string written(std::string_view format) const;
};

// Throws what the command does: an InputError, a SystemError or Interrupted. Calls share nothing,
// so several may run at once.
Reply perform(const Call& call, const Control& control = {});

// The command that `name` leads to from `program`. Throws an InputError if there is none to run.
Command& find_command(Command& program, std::string_view name);

// Hands each value to its argument's target, or throws an InputError that names the argument.
void fill_arguments(const Command& command, const Arguments& arguments);

// `format` is one of format_names().
std::string written(const Report& report, std::string_view format, const ReportOptions& options);

// Writes a run's results again, as they were when they came.
Report report_of(std::shared_ptr<const Results> results);

}  // namespace truehit::call
