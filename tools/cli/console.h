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

#include "engine/text/output_file.h"
#include "tools/call/command.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/ranks.h"
#include "tools/cli/streams.h"

namespace truehit::cli {

using call::kBadInput;
using call::kFailed;
using call::kPassed;

// The exit statuses that only a process has.
inline constexpr int kInterrupted = 130;
inline constexpr int kClosedPipe = 141;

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

class Console final : public call::FrontEnd {
 public:
  // Opens the --out files, so that one which cannot be written is found before any work.
  Console(const call::SharedOptions& options, const Ranks& process_ranks);

  int run(RunRequest& request) override;
  void show(Document document) override;
  // The text goes to the --out file, or else to standard output.
  void deliver(const std::function<void(std::ostream&)>& write) override;
  void note(const Message& line) override;
  void complain(const InputError& error) override;
  void suggest(const std::string& line) override { note(line); }
  std::vector<std::filesystem::path> out_files() const override;
  void allow_reading(const std::filesystem::path& out_file) override;

  void write_files(const call::Report& report);
  void flush();

  // A file that cannot be written does not stop a command that has others, but fails it at the end.
  bool has_lost_file() const { return lost_files_ > 0; }

  const Ranks& ranks;
  const Format& format;  // of standard output
  const ReportOptions printed_options;
  const ReportOptions file_options;
  ProgressBar bar;
  GuardedFiles inputs;
  std::list<OutFile> files;
  ForwardingStream printed{[this](std::string_view text) { print(text); }};
  // Whether the command goes on when standard output is lost, because it has files to finish.
  bool outlasts_printing = false;

 private:
  // Writes a result to each --out file and to standard output.
  void take_report(call::Report report) override;
  void print(std::string_view text);

  std::exception_ptr print_failure_;
  std::size_t lost_files_ = 0;
};

}  // namespace truehit::cli
