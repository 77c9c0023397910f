// The formats that results can be written in. A new format is a row in formats.cpp.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/commands/run/run.h"

namespace truehit {

struct Document;

struct ReportOptions {
  bool colour = false;     // with a terminal's escape codes
  bool every_row = false;  // lifts the limits on rows: the setting "all"
  Spelling spelling = library_spelling;
};

struct Format {
  std::string_view name;
  std::string_view extension;
  std::unique_ptr<ResultSink> (*run_report)(std::ostream& out, const ReportOptions& options);
  // Null for JSON, whose fields are each command's own.
  void (*write_document)(std::ostream& out, const Document& document, bool colour) = nullptr;

  // What it shows of a run with a baseline. JSON takes the results, so that they can be the next
  // baseline. Every other format takes the comparison, and a terminal's table takes both.
  bool takes_results() const { return name == "json" || name == "table"; }
  bool takes_comparison() const { return name != "json"; }
};

std::vector<std::string> format_names();

// These two throw an InputError that says what there is to choose from.
const Format& format_named(std::string_view name);
const Format& format_of_file(const std::filesystem::path& path);

// Each command's report gives its result a document_of() and a write_json().
template <class Result>
void write_report(std::ostream& out, const Result& result, const Format& format,
                  const ReportOptions& options) {
  if (format.write_document == nullptr) return write_json(out, result, options);
  format.write_document(out, document_of(result, options), options.colour);
}

// The sinks of run/. JSON's is in commands/run/result_file.
namespace report {

// These three show one document, each within its own limits on size.
std::unique_ptr<ResultSink> terminal_sink(std::ostream& out, const ReportOptions& options);
std::unique_ptr<ResultSink> markdown_sink(std::ostream& out, const ReportOptions& options);
std::unique_ptr<ResultSink> html_sink(std::ostream& out, const ReportOptions& options);

// A row for each case and output, and for each choice of an output with shares.
std::unique_ptr<ResultSink> csv_sink(std::ostream& out, const ReportOptions& options);

// A test suite for each scenario, and a test for each case.
std::unique_ptr<ResultSink> junit_sink(std::ostream& out, const ReportOptions& options);

}  // namespace report
}  // namespace truehit
