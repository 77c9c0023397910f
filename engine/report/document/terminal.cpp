// A document for a terminal.
#include <algorithm>

#include "engine/report/document/page.h"
#include "engine/report/document/writer.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

class TerminalWriter final : public DocumentWriter {
 public:
  TerminalWriter(std::ostream& out, bool colour) : page_(out, colour) {}

  void write(const Block& block) override {
    std::visit([this](const auto& one) { print(one); }, block);
    page_.flush();
  }

  void finish(const Conclusion& conclusion) override {
    for (const Block& block : conclusion.blocks) write(block);
    if (!conclusion.verdict.text.empty() || !conclusion.summary.empty()) {
      if (last_ != Last::kNothing) page_.line();
      for (const Paragraph& remark : conclusion.remarks)
        page_.paragraph({remark.text, remark.tone});
      print_verdict(conclusion);
    }
    page_.flush();
  }

 private:
  enum class Last : std::uint8_t { kNothing, kText, kIndented };

  void print(const Heading& heading) {
    if (last_ != Last::kNothing) page_.line();
    last_ = Last::kText;
    page_.heading({heading.text, heading.tone}, {heading.remark, Tone::kFaint});
  }

  void print(const Paragraph& paragraph) {
    start(Last::kText);
    page_.paragraph({paragraph.text, paragraph.tone});
  }

  void print(const Listing& listing) {
    start(Last::kIndented);
    page_.paragraph({listing.text}, kPageIndent);
  }

  void print(const Table& table) {
    if (table.rows.empty()) return;
    if (table.caption.empty()) start(Last::kIndented);  // a caption sets its table off by itself
    last_ = Last::kIndented;
    print_table(page_, table);
  }

  void print(const Chart& /*unused*/) {}

  // A blank line sets off whatever follows a table or a listing.
  void start(Last next) {
    if (last_ == Last::kIndented) page_.line();
    last_ = next;
  }

  void print_verdict(const Conclusion& conclusion) {
    const StyledText& verdict = conclusion.verdict;
    const std::string gap = verdict.text.empty() ? "" : " ";
    const std::size_t margin = display_width(printable(verdict.text + gap));
    if (margin > kPageWidth / 2) {
      page_.paragraph(verdict);
      if (!conclusion.summary.empty()) page_.paragraph({conclusion.summary});
      return;
    }
    const std::vector<std::string> lines = wrapped(conclusion.summary, kPageWidth - margin);
    const auto aside = std::ranges::find_if(conclusion.aside, [&](const std::string& text) {
      return margin + display_width(lines.back() + ' ' + text) <= kPageWidth;
    });
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const bool has_aside = i + 1 == lines.size() && aside != conclusion.aside.end();
      page_.line({i == 0 ? verdict : StyledText{},
                  {(i == 0 ? gap : std::string(margin, ' ')) + lines[i]},
                  {has_aside ? ' ' + *aside : "", Tone::kFaint}});
    }
  }

  Page page_;
  Last last_ = Last::kNothing;
};

}  // namespace

std::unique_ptr<DocumentWriter> terminal_writer(std::ostream& out, bool colour) {
  return std::make_unique<TerminalWriter>(out, colour);
}

void write_text(std::ostream& out, const Document& document, bool colour) {
  TerminalWriter writer(out, colour);
  if (!document.title.empty()) writer.write(Heading{document.title});
  write_whole(writer, document);
}

}  // namespace truehit
