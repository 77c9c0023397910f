// What a command runs in, and hands its answer to: the command line's console, or a call's reply.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "engine/evaluate/control.h"
#include "engine/report/reports.h"

namespace truehit::call {

// The exit statuses, which docs/reference/commands.md promises.
inline constexpr int kPassed = 0;
inline constexpr int kFailed = 1;
inline constexpr int kBadInput = 2;

// Writes one result in any format, as often as it is asked.
using Report = std::function<void(std::ostream&, const Format&, const ReportOptions&)>;

template <class Result>
Report report_of(Result result) {
  return [kept = std::make_shared<const Result>(std::move(result))](
             std::ostream& out, const Format& format, const ReportOptions& options) {
    write_report(out, *kept, format, options);
  };
}

class FrontEnd {
 public:
  FrontEnd(const Settings& chosen, Control given, Spelling own_spelling)
      : settings(chosen), control(std::move(given)), spelling(own_spelling) {}
  virtual ~FrontEnd() = default;

  // Hands a result over, and gives the exit status.
  template <class Result>
  int report(Result result) {
    int status = kPassed;
    if constexpr (requires { result.passed(); }) status = result.passed() ? kPassed : kFailed;
    take_report(report_of(std::move(result)));
    return status;
  }

  // Makes a run, whose results one front end streams and another keeps. Gives the exit status.
  virtual int run(RunRequest& request) = 0;

  // For tables that are only meant to be read, and so have no JSON.
  virtual void show(Document document) = 0;

  // For a command with one text to write, such as a scenario or a log.
  virtual void deliver(const std::function<void(std::ostream&)>& write) = 0;

  // A line about what was done or assumed.
  virtual void note(const Message& line) = 0;

  // Bad input that the command goes on after.
  virtual void complain(const InputError& error) = 0;

  // The rest matters only to the command line.

  // A line that names a command to type next.
  virtual void suggest(const std::string& /*line*/) {}

  // The files that --out names.
  virtual std::vector<std::filesystem::path> out_files() const { return {}; }

  // Lets the command read one of those, which it knows to be no input of its own.
  virtual void allow_reading(const std::filesystem::path& /*out_file*/) {}

  const Settings& settings;
  Control control;
  const Spelling spelling;

 protected:
  virtual void take_report(Report report) = 0;
};

}  // namespace truehit::call
