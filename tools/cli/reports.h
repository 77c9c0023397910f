// --format and --out, for a command whose answer is a Document:
//
//   .arguments = {..., format_option(request.report), out_option(request.report)}
//
//   Reports reports(request.report, input_files(scenarios));  // before any long work
//   reports.write(document, [&](std::ostream& out) { write_answer_json(out, answer); });
#pragma once

#include <filesystem>
#include <functional>
#include <list>
#include <span>
#include <string>
#include <vector>

#include "engine/report/document/document.h"
#include "tools/cli/command.h"
#include "tools/cli/report_file.h"

namespace truehit::cli {

struct ReportRequest {
  std::string format = "table";
  std::vector<std::string> out;
};

Argument format_option(ReportRequest& request);
Argument out_option(ReportRequest& request);

class Reports {
 public:
  // Opens the files. Throws an InputError if one cannot be written or is among `inputs`.
  explicit Reports(const ReportRequest& request,
                   std::span<const std::filesystem::path> inputs = {});

  // Once: to each file, and then to standard output.
  void write(const Document& document, const std::function<void(std::ostream&)>& write_json);

  template <class Result>
  void write(const Result& result) {
    const ReportOptions options{.spelling = flag_spelling};
    write(document_of(result, options),
          [&](std::ostream& out) { write_json(out, result, options); });
  }

 private:
  const Format& printed_;
  std::list<ReportFile> files_;
};

}  // namespace truehit::cli
