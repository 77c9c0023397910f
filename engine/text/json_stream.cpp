// Brackets are counted only to find where the text can be cut. JsonDocument parses all of it.
#include "engine/text/json_stream.h"

#include <algorithm>
#include <memory>
#include <optional>

#include "engine/text/json_tokens.h"

namespace truehit {
namespace {

constexpr std::size_t kJsonPartBytes = 1 << 18;

class JsonCutter {
 public:
  using Take = std::function<void(JsonValue, bool)>;

  JsonCutter(const JsonStream& stream, const Pieces& source, const Take& take)
      : stream_(stream), source_(source), take_(take), key_(json_string(stream.key)) {}

  void read() {
    while (const std::optional<std::string_view> token = next_token()) {
      const char first = token->front();
      if (first == '{' || first == '[') ++depth_;
      if (first == '}' || first == ']') --depth_;
      if (depth_ == 1 && first == '"' && (last_ == '{' || last_ == ',')) is_wanted_ = token == key_;
      if (depth_ < 2) is_in_list_ = false;
      if (depth_ == 2 && first == '[' && last_ == ':' && is_wanted_ && gap_.offset == SIZE_MAX) {
        gap_ = {at_, line_and_column(text_, at_)};
        is_in_list_ = true;
      }
      const bool can_cut = is_in_list_ && depth_ == 2 && first == ',' && last_ == '}';
      // What comes before the list is parsed with each part, so no part is shorter than that.
      if (can_cut && at_ - gap_.offset >= std::max(kJsonPartBytes, gap_.offset)) cut();
      if (first == ',' && at_ >= next_check_) check_so_far();
      last_ = first;
    }
    take_(parsed(std::move(text_))->root(), true);
  }

 private:
  // Nothing at the end of the text.
  std::optional<std::string_view> next_token() {
    while (true) {
      at_ = json_tokens::kSpace.skip(text_, at_);
      const std::string_view rest = std::string_view(text_).substr(at_);
      const std::size_t ignored = json_tokens::ignored_length(rest);
      const bool is_open_comment = ignored == 0 && rest.starts_with("/*");
      const std::size_t length = ignored > 0 ? ignored : json_tokens::token_end(rest, 0);
      if (is_open_comment || length == rest.size()) {
        // It may go on in the next piece. The parser sees to whatever ends the text.
        if (!read_more()) return std::nullopt;
        continue;
      }
      at_ += length;
      if (ignored == 0) return rest.substr(0, length);
    }
  }

  // Doubles the unread text, or a long token would be scanned anew for every piece of it.
  bool read_more() {
    const std::size_t size = text_.size();
    while (!has_ended_ && text_.size() <= 2 * size - at_) {
      const std::string piece = source_();
      stream_.limit.check(stream_.name, text_.size() + piece.size());
      text_ += piece;
      has_ended_ = piece.empty() || piece.find('\0') != std::string::npos;  // which is refused
    }
    return text_.size() > size;
  }

  // Gives the elements up to the comma just read, and takes them out of the text.
  void cut() {
    const auto document = parsed(text_.substr(0, at_ - 1) + "]}");
    take_(document->root(), false);
    gap_.elements += document->root().at(stream_.key).elements().size();
    gap_.end = place_reached();
    text_.erase(gap_.offset, at_ - gap_.offset);
    at_ = gap_.offset;
  }

  // After a lost bracket or quote no cut may ever come, and the rest of the file would pile up.
  void check_so_far() {
    next_check_ = 4 * at_;
    try {
      parsed(text_.substr(0, at_));
    } catch (const InputError& error) {
      const Place& fault = error.diagnostics().front().place;
      const LineAndColumn end = place_reached();
      if (fault.line != end.line || fault.column != end.column) throw;
    }
  }

  LineAndColumn place_reached() const {
    if (at_ < gap_.offset) return line_and_column(text_, at_);
    const std::string_view past_gap = std::string_view(text_).substr(gap_.offset);
    return counted_from(gap_.end, line_and_column(past_gap, at_ - gap_.offset));
  }

  std::unique_ptr<JsonDocument> parsed(std::string text) const {
    try {
      return std::make_unique<JsonDocument>(stream_.name, std::move(text), SIZE_MAX,
                                            LineAndColumn{}, gap_);
    } catch (const InputError& error) {
      Diagnostic fault = error.diagnostics().front();
      if (stream_.reword) stream_.reword(fault);
      throw InputError(std::vector{fault});
    }
  }

  const JsonStream& stream_;
  const Pieces& source_;
  const Take& take_;
  const std::string key_;  // in its quotes

  std::string text_;  // all that was read, but for the gap
  JsonGap gap_;
  bool has_ended_ = false;
  std::size_t at_ = 0;
  std::size_t next_check_ = 4 * kJsonPartBytes;
  std::ptrdiff_t depth_ = 0;
  char last_ = 0;           // how the token before began
  bool is_wanted_ = false;  // whether the root's latest key is the list's
  bool is_in_list_ = false;
};

}  // namespace

void JsonStream::read(const Pieces& text,
                      const std::function<void(JsonValue root, bool is_last)>& take) const {
  JsonCutter(*this, text, take).read();
}

}  // namespace truehit
