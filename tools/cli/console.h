// What a command runs in: the one Control, with its progress bar, warnings and Ctrl-C, and the
// places that its answer goes to.
#pragma once

#include <exception>
#include <filesystem>
#include <functional>
#include <list>
#include <string>
#include <utility>
#include <vector>

#include "engine/evaluate/control.h"
#include "engine/report/formats.h"
#include "engine/text/output_file.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/ranks.h"
#include "tools/cli/streams.h"

namespace truehit::cli {

// The exit statuses, which docs/reference/commands.md promises.
inline constexpr int kPassed = 0;
inline constexpr int kFailed = 1;
inline constexpr int kBadInput = 2;
inline constexpr int kInterrupted = 130;
inline constexpr int kClosedPipe = 141;

// The values of the options in options.h.
struct SharedOptions {
  Settings settings;
  std::string format = "table";
  std::vector<std::string> out;
  bool every_row = false;
};

// The disk, except that a file which --out would overwrite cannot be read, under any name.
class GuardedFiles final : public Files {
 public:
  std::string read(const std::filesystem::path& path, SizeLimit limit) const override;
  Pieces open(const std::filesystem::path& path, SizeLimit limit) const override;

  std::vector<std::string> outputs;

 private:
  void refuse_output(const std::filesystem::path& path) const;
};

// A file named by --out. An earlier file of that name is untouched until commit().
// Once it cannot be written, `lose` is given the error, and the rest of its text is discarded.
struct OutFile {
  OutFile(const std::string& name, std::function<void(const Error&)> on_loss)
      : path(name), file(name), lose(std::move(on_loss)) {}

  // Part of a result never replaces an earlier file: it goes beside it, as NAME.partial.EXTENSION.
  void commit(bool is_whole = true);

  std::filesystem::path path;
  OutputFile file;
  std::function<void(const Error&)> lose;
  bool is_lost = false;
  ForwardingStream stream{
      [this](std::string_view text) { unless_lost([&] { file.write(text); }); }};

 private:
  void unless_lost(const std::function<void()>& step);
};

class Console {
 public:
  // Opens the --out files, so that one which cannot be written is found before any work.
  Console(const SharedOptions& options, const Ranks& process_ranks);

  // Writes a result to each --out file and to standard output, and gives the exit status.
  template <class Result>
  int report(const Result& result) {
    write_files(result);
    write_report(printed, result, format, printed_options);
    flush();
    if constexpr (requires { result.passed(); }) return result.passed() ? kPassed : kFailed;
    return kPassed;
  }

  template <class Result>
  void write_files(const Result& result) {
    control.throw_if_stopped();
    for (OutFile& out : files) {
      write_report(out.stream, result, format_of_file(out.path), file_options);
      out.commit();
    }
  }

  // For a command with one thing to write: it goes to the --out file, or else to standard output.
  void deliver(const std::function<void(std::ostream&)>& write);

  void flush();

  // A file that cannot be written does not stop a command that has others, but fails it at the end.
  bool has_lost_file() const { return lost_files_ > 0; }

  const Settings& settings;
  const Ranks& ranks;
  const Format& format;  // of standard output
  const ReportOptions printed_options;
  const ReportOptions file_options;
  ProgressBar bar;
  GuardedFiles inputs;
  const Control control;
  std::list<OutFile> files;
  ForwardingStream printed{[this](std::string_view text) { print(text); }};
  // Whether the command goes on when standard output is lost, because it has files to finish.
  bool outlasts_printing = false;

 private:
  void print(std::string_view text);

  std::exception_ptr print_failure_;
  std::size_t lost_files_ = 0;
};

}  // namespace truehit::cli
