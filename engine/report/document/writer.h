// The three formats that people read. A writer lays out blocks and knows nothing of their meaning.
#pragma once

#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include "engine/report/document/document.h"

namespace truehit {

// What is known only once every block is written. Markdown and HTML open with it. A terminal ends
// with it, since the end is what stays in view.
struct Conclusion {
  std::string title;  // of a file: a terminal leaves it out
  StyledText verdict;
  std::string summary;
  // Wordings of one minor fact, the fullest first. A terminal takes the first that fits its line.
  std::vector<std::string> aside;
  std::vector<Paragraph> remarks;  // next to the verdict
  std::vector<Block> blocks;
};

class DocumentWriter {
 public:
  virtual ~DocumentWriter() = default;

  virtual void write(const Block& block) = 0;
  virtual void finish(const Conclusion& conclusion) = 0;
};

// A terminal shows each block at once. Markdown and HTML hold their text until the conclusion.
std::unique_ptr<DocumentWriter> terminal_writer(std::ostream& out, bool colour);
std::unique_ptr<DocumentWriter> markdown_writer(std::ostream& out);
std::unique_ptr<DocumentWriter> html_writer(std::ostream& out);

inline void write_whole(DocumentWriter& writer, const Document& document) {
  for (const Block& block : document.blocks) writer.write(block);
  writer.finish({document.title, document.verdict, document.summary});
}

}  // namespace truehit
