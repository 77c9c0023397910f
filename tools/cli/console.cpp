#include "tools/cli/console.h"

#include <fmt/format.h>
#include <unistd.h>

#include <system_error>

#include "engine/text/error.h"
#include "engine/text/strings.h"
#include "tools/cli/interrupt.h"

namespace truehit::cli {
namespace {

std::string partial_name(const std::filesystem::path& path) {
  return path.stem().string() + ".partial" + path.extension().string();
}

}  // namespace

void GuardedFiles::refuse_output(const std::filesystem::path& path) const {
  const std::filesystem::path input = path == "-" ? "/dev/stdin" : path;
  for (const std::filesystem::path output : outputs) {
    std::error_code missing;
    const auto is_input = [&](const auto& file) { return equivalent(file, input, missing); };
    const std::filesystem::path partial = output.parent_path() / partial_name(output);
    if (!is_input(output) && !(exists(output, missing) && is_input(partial))) continue;
    throw InputError(setting("out", printable(output.string())) + " would overwrite the input " +
                         printable(input.string()) + ".",
                     "Choose another name.");
  }
}

std::string GuardedFiles::read(const std::filesystem::path& path, SizeLimit limit) const {
  refuse_output(path);
  return Files::read(path, limit);
}

Pieces GuardedFiles::open(const std::filesystem::path& path, SizeLimit limit) const {
  refuse_output(path);
  return open_on_disk(path, limit);
}

void OutFile::unless_lost(const std::function<void()>& step) {
  try {
    if (!is_lost) step();
  } catch (const Error& error) {
    is_lost = true;
    lose(error);
  }
}

void OutFile::commit(bool is_whole) {
  stream.flush();
  unless_lost([&] {
    std::error_code missing;
    if (is_whole || !std::filesystem::is_regular_file(path, missing)) return file.commit();
    const std::string name = partial_name(path);
    file.commit_beside(name);
    write_standard_error(fmt::format("{} is kept. The finished cases are beside it, in {}.\n",
                                     printable(path.string()), printable(name)));
  });
}

Console::Console(const call::SharedOptions& options, const Ranks& process_ranks)
    : FrontEnd(options.settings,
               {.stop = &catch_interrupts(),
                .progress = [this](const Progress& progress) { bar.show(progress); },
                .warn =
                    [this](const Message& warning) {
                      bar.erase();
                      if (ranks.is_first()) print_warning(warning.spelled(flag_spelling));
                    }},
               flag_spelling),
      ranks(process_ranks),
      format(format_named(options.format)),
      printed_options{takes_colour(STDOUT_FILENO), options.every_row, flag_spelling},
      file_options{false, options.every_row, flag_spelling} {
  control.files = &inputs;
  if (!ranks.is_first()) return;
  inputs.outputs = options.out;
  const auto lose = [this, count = options.out.size()](const Error& error) {
    if (++lost_files_ == count) throw SystemError(error.diagnostics());
    bar.erase();
    print_error(error.text().spelled(flag_spelling));
  };
  for (const std::string& path : options.out) files.emplace_back(path, lose);
}

void Console::print(std::string_view text) {
  bar.make_way_for(text);
  try {
    if (!print_failure_) write_standard_output(text);
  } catch (const ClosedPipe&) {
    if (!outlasts_printing) throw;
  } catch (const SystemError&) {
    if (!outlasts_printing) throw;
    print_failure_ = std::current_exception();
  }
}

void Console::deliver(const std::function<void(std::ostream&)>& write) {
  write(files.empty() ? printed : files.front().stream);
  control.throw_if_stopped();
  for (OutFile& out : files) out.commit();
  flush();
}

void Console::take_report(call::Report report) {
  write_files(report);
  report(printed, format, printed_options);
  flush();
}

void Console::write_files(const call::Report& report) {
  control.throw_if_stopped();
  for (OutFile& out : files) {
    report(out.stream, format_of_file(out.path), file_options);
    out.commit();
  }
}

void Console::show(Document document) {
  print_document(document);
}

void Console::note(const Message& line) {
  bar.erase();
  write_standard_error(line.spelled(flag_spelling) + '\n');
}

void Console::complain(const InputError& error) {
  bar.erase();
  print_error(error.text().spelled(flag_spelling));
}

std::vector<std::filesystem::path> Console::out_files() const {
  std::vector<std::filesystem::path> paths;
  paths.reserve(files.size());
  for (const OutFile& out : files) paths.push_back(out.path);
  return paths;
}

void Console::allow_reading(const std::filesystem::path& out_file) {
  std::erase(inputs.outputs, out_file.string());
}

void Console::flush() {
  bar.erase();
  printed.flush();
  if (print_failure_) std::rethrow_exception(print_failure_);
}

}  // namespace truehit::cli
