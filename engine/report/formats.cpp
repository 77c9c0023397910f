#include "engine/report/formats.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "engine/commands/run/result_file/write.h"
#include "engine/report/document/document.h"
#include "engine/text/error.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit {
namespace {

std::unique_ptr<ResultSink> json_sink(std::ostream& out, const ReportOptions& options) {
  return json_report(out, options.spelling);
}

template <auto write>
void without_colour(std::ostream& out, const Document& document, bool /*unused*/) {
  write(out, document);
}

constexpr std::array kFormats{
    Format{"table", ".txt", report::terminal_sink, write_text},
    Format{"json", ".json", json_sink},
    Format{"csv", ".csv", report::csv_sink, without_colour<write_csv>},
    Format{"markdown", ".md", report::markdown_sink, without_colour<write_markdown>},
    Format{"junit", ".xml", report::junit_sink, without_colour<write_junit>},
    Format{"html", ".html", report::html_sink, without_colour<write_html>},
};

std::vector<std::string> of_each_format(std::string_view Format::*field) {
  std::vector<std::string> all;
  all.reserve(kFormats.size());
  for (const Format& format : kFormats) all.emplace_back(format.*field);
  return all;
}

}  // namespace

std::vector<std::string> format_names() {
  return of_each_format(&Format::name);
}

const Format& format_named(std::string_view name) {
  const auto found = std::ranges::find(kFormats, name, &Format::name);
  if (found != kFormats.end()) return *found;
  throw InputError("there is no format " + backticked(name) + '.',
                   spelling_hint(name, format_names()));
}

const Format& format_of_file(const std::filesystem::path& path) {
  const std::string extension = lowered(path.extension().string());
  const auto found = std::ranges::find(kFormats, extension, &Format::extension);
  if (found != kFormats.end()) return *found;
  throw InputError(fmt::format("{}: the file's extension chooses its format. Use one of {}.",
                               path.string(), fmt::join(of_each_format(&Format::extension), ", ")));
}

}  // namespace truehit
