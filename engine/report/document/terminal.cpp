// A document for a terminal.
#include "engine/report/document/document.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

class TextBlocks {
 public:
  explicit TextBlocks(Page& page) : page_(page) {}

  void operator()(const Heading& heading) {
    start(Last::kHeading);
    page_.heading({heading.text, Tone::kStrong}, {heading.remark, Tone::kFaint});
  }

  void operator()(const Paragraph& paragraph) {
    start(Last::kParagraph);
    page_.paragraph({paragraph.text, paragraph.tone});
  }

  void operator()(const Listing& listing) {
    start(Last::kOther);
    page_.paragraph({listing.text}, Columns::kIndent);
  }

  void operator()(const Table& table) {
    if (table.rows.empty()) return;
    start(Last::kOther);
    print_table(page_, table);
  }

  void operator()(const Chart& /*unused*/) {}

  void conclude(const StyledText& verdict, const std::string& summary) {
    if (verdict.text.empty() && summary.empty()) return;
    if (last_ != Last::kNothing) page_.line();
    const std::string lead = verdict.text.empty() ? "" : printable(verdict.text) + ' ';
    if (display_width(lead) > kPageWidth / 2) {
      page_.paragraph(verdict);
      if (!summary.empty()) page_.paragraph({summary});
      return;
    }
    StyledText margin{lead, verdict.tone};
    for (std::string& line : wrapped(summary, kPageWidth - display_width(lead))) {
      page_.line({margin, {std::move(line)}});
      margin = {std::string(display_width(lead), ' ')};
    }
  }

 private:
  enum class Last : std::uint8_t { kNothing, kHeading, kParagraph, kOther };

  // A blank line sets off a heading, and whatever follows a table.
  void start(Last next) {
    if (last_ == Last::kOther || (next == Last::kHeading && last_ != Last::kNothing)) page_.line();
    last_ = next;
  }

  Page& page_;
  Last last_ = Last::kNothing;
};

}  // namespace

void print_table(Page& page, const Table& table) {
  Columns columns(table.columns);
  for (const std::vector<Cell>& row : table.rows) {
    std::vector<StyledText> cells;
    cells.reserve(row.size());
    for (const Cell& cell : row) cells.push_back({cell.text, cell.tone});
    columns.add_row(std::move(cells));
  }
  columns.print(page);
}

void write_text(std::ostream& out, const Document& document, bool colour) {
  Page page(out, colour);
  TextBlocks blocks(page);
  if (!document.title.empty()) blocks(Heading{document.title});
  for (const Block& block : document.blocks) std::visit(blocks, block);
  blocks.conclude(document.verdict, document.summary);
  page.flush();
}

}  // namespace truehit
