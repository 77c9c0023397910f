#include "tools/call/call.h"

#include <algorithm>
#include <sstream>
#include <utility>

#include "engine/commands/run/result_collector.h"
#include "engine/text/given_files.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit::call {
namespace {

Report with_comparison(Report results, Report comparison) {
  return [results = std::move(results), comparison = std::move(comparison)](
             std::ostream& out, const Format& format, const ReportOptions& options) {
    if (format.takes_results()) results(out, format, options);
    if (format.takes_results() && format.takes_comparison()) out << '\n';
    if (format.takes_comparison()) comparison(out, format, options);
  };
}

class Replier final : public FrontEnd {
 public:
  Replier(const Call& call, const Settings& chosen, Control given, Reply& reply)
      : FrontEnd(chosen, std::move(given), call.spelling), call_(call), reply_(reply) {}

  int run(RunRequest& request) override {
    if (call_.prepare_run) call_.prepare_run(request);
    ResultCollector collector;
    RunResult result = truehit::run(request, settings, control, collector);
    const int status = result.exit_status();
    reply_.results = std::make_shared<const Results>(std::move(collector.results));
    reply_.report = report_of(reply_.results);
    if (result.comparison) {
      reply_.comparison = report_of(std::move(*result.comparison));
      reply_.report = with_comparison(reply_.report, reply_.comparison);
    }
    return status;
  }

  void show(Document document) override {
    reply_.report = [document = std::move(document)](std::ostream& out, const Format& format,
                                                     const ReportOptions& options) {
      if (format.write_document == nullptr) throw InputError("these tables have no JSON.");
      format.write_document(out, document, options.colour);
    };
  }

  void deliver(const std::function<void(std::ostream&)>& write) override {
    std::ostringstream out;
    out.exceptions(std::ios::badbit);  // or a text too long for memory would be cut short
    write(out);
    control.throw_if_stopped();
    reply_.text = std::move(out).str();
  }

  void note(const Message& line) override { reply_.notes.push_back(line); }

  void complain(const InputError& error) override {
    const std::vector<Diagnostic>& found = error.diagnostics();
    reply_.complaints.insert(reply_.complaints.end(), found.begin(), found.end());
  }

 private:
  void take_report(Report report) override { reply_.report = std::move(report); }

  const Call& call_;
  Reply& reply_;
};

void refuse_unknown_arguments(const Command& command, const Arguments& arguments) {
  Words keys;
  for (const Argument& argument : command.arguments) {
    if (!argument.directs_output) keys.push_back(argument.key());
  }
  for (const auto& given : arguments) {
    if (std::ranges::count(keys, given.first) > 0) continue;
    throw InputError("there is no argument " + backticked(given.first) + '.',
                     spelling_hint(given.first, keys));
  }
}

void fill_argument(const Argument& argument, const Words& values) {
  const auto refuse = [&](const Message& message, const Message& hint = {}) {
    throw InputError({{.message = message, .hint = hint, .setting = argument.setting_name()}});
  };
  if (values.empty() && argument.is_required) refuse("this is missing.", argument.help + '.');
  if (values.size() > 1 && argument.repeats != Argument::Repeats::kAllCount) {
    refuse("expected one value, but got " + std::to_string(values.size()) + '.');
  }
  for (const std::string& value : values) {
    if (value.empty()) refuse("the value is empty.", argument.help + '.');
    // The system would read a path only up to it.
    if (value.find('\0') != std::string::npos) refuse("the value holds a NUL character.");
    if (argument.kind != Argument::Kind::kFlag || value == "true") {
      argument.target(value);
    } else if (value != "false") {
      refuse("expected true or false, but got " + backticked(value) + '.');
    }
  }
}

}  // namespace

Report report_of(std::shared_ptr<const Results> results) {
  return [results = std::move(results)](std::ostream& out, const Format& format,
                                        const ReportOptions& options) {
    const std::unique_ptr<ResultSink> sink = format.run_report(out, options);
    sink->begin(results->facts);
    for (const CaseResult& result : results->cases) sink->add(result);
    sink->end(results->summary);
  };
}

std::string written(const Report& report, std::string_view format, const ReportOptions& options) {
  std::ostringstream out;
  out.exceptions(std::ios::badbit);
  report(out, format_named(format), options);
  return std::move(out).str();
}

std::string Reply::written(std::string_view format) const {
  return text ? *text : call::written(report, format, options);
}

Command& find_command(Command& program, std::string_view name) {
  const std::string word(name.substr(0, name.find(' ')));
  if (word.empty() && program.run) return program;
  Command* const child = program.find_subcommand(word);
  if (child == nullptr) {
    throw InputError(
        word.empty() ? "a command is missing." : "there is no command " + backticked(word) + '.',
        spelling_hint(word, program.subcommand_names()));
  }
  return find_command(*child, name.substr(std::min(name.size(), word.size() + 1)));
}

void fill_arguments(const Command& command, const Arguments& arguments) {
  refuse_unknown_arguments(command, arguments);
  for (const Argument& argument : command.arguments) {
    const auto given = arguments.find(argument.key());
    fill_argument(argument, given != arguments.end() ? given->second : Words{});
  }
}

Reply perform(const Call& call, const Control& control) {
  Command program("truehit", "");
  add_commands(program);
  const Command& command = find_command(program, call.command);
  fill_arguments(command, call.arguments);

  const GivenFiles files(call.files, *control.files);
  Control with_files = control;
  with_files.files = &files;
  Reply reply{.options = {.every_row = command.shared.every_row, .spelling = call.spelling}};
  Replier replier(call, command.shared.settings, std::move(with_files), reply);
  try {
    reply.status = command.run(replier);
  } catch (const InputError& error) {
    if (reply.complaints.empty()) throw;
    // They name the files that could not be read, which the error only counts.
    replier.complain(error);
    throw InputError(std::move(reply.complaints));
  }
  return reply;
}

}  // namespace truehit::call
