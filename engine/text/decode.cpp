#include "engine/text/decode.h"

#include <fmt/format.h>
#include <iconv.h>
#include <uchardet.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "engine/text/files.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

struct WideEncoding {
  const char* name;
  std::string_view mark;   // as long as one code unit
  std::size_t ascii_byte;  // the byte of a code unit that holds an ASCII character
};

// UTF-32 comes first, since its little-endian mark starts with that of UTF-16.
constexpr std::array<WideEncoding, 4> kWideEncodings = {{{"UTF-32LE", "\xFF\xFE\0\0"sv, 0},
                                                         {"UTF-32BE", "\0\0\xFE\xFF"sv, 3},
                                                         {"UTF-16LE", "\xFF\xFE", 0},
                                                         {"UTF-16BE", "\xFE\xFF", 1}}};

// The encoding that a byte order mark or zero bytes show, or else "". Every format read here has
// ASCII punctuation, which UTF-16 and UTF-32 pad with zeros. No other text has zero bytes.
std::string marked_encoding(std::string_view bytes) {
  if (bytes.starts_with(kUtf8Mark)) return "UTF-8";
  bytes = bytes.substr(0, 4096);
  std::string best;
  std::size_t most_ascii_bytes = bytes.size() / 8;
  for (const auto& [name, mark, ascii_byte] : kWideEncodings) {
    if (bytes.starts_with(mark)) return name;
    std::size_t ascii_bytes = 0;
    for (std::size_t at = 0; at + mark.size() <= bytes.size(); at += mark.size()) {
      const std::string_view unit = bytes.substr(at, mark.size());
      const bool is_padded = std::ranges::count(unit, '\0') == std::ssize(unit) - 1;
      if (is_padded && static_cast<signed char>(unit[ascii_byte]) > 0) ascii_bytes += unit.size();
    }
    if (ascii_bytes > most_ascii_bytes) best = name;
    most_ascii_bytes = std::max(most_ascii_bytes, ascii_bytes);
  }
  return best;
}

// The encoding that uchardet takes bytes for, or UTF-8 if it cannot tell. It is shown a sample of
// fixed size: the lines that go beyond ASCII, repeated if they are few. A whole log would take it
// minutes, and it does not judge a name of a few kanji that it sees only once.
std::string detected_encoding(std::string_view bytes) {
  constexpr std::size_t kSampleBytes = 1 << 16;
  std::string sample;
  for (std::size_t at = 0; at < bytes.size() && sample.size() < kSampleBytes;) {
    std::string_view line = bytes.substr(at, kSampleBytes);
    line = line.substr(0, std::min(line.find('\n'), line.size()) + 1);
    if (!is_ascii(line)) sample += line;
    at += line.size();
  }
  while (sample.size() < kSampleBytes) sample += sample;
  const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), sample.data(), sample.size());
  uchardet_data_end(detector.get());
  std::string guess = uchardet_get_charset(detector.get());
  return guess.empty() ? "UTF-8" : guess;
}

// Null if iconv does not know the encoding. Shift-JIS is read as Windows writes it, which is code
// page 932: the standard's own table has no circled digits, and a yen sign for the backslash.
auto converter_from(const std::string& encoding) {
  const std::string name = lowered(encoding);
  const bool is_shift_jis = name == "shift-jis" || name == "shift_jis" || name == "sjis";
  iconv_t converter = iconv_open("UTF-8", is_shift_jis ? "CP932" : encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) converter = nullptr;
  return std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)>(converter, iconv_close);
}

// Without byte order marks or the end mark of DOS, and with \n for \r\n and \r.
std::string normalised(std::string text) {
  std::size_t marks = 0;
  while (text.compare(marks, kUtf8Mark.size(), kUtf8Mark) == 0) marks += kUtf8Mark.size();
  text.erase(0, marks);
  if (text.ends_with('\x1A')) text.pop_back();
  std::size_t kept = std::min(text.find('\r'), text.size());
  for (std::size_t i = kept; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] == '\n') continue;
    text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
  return text;
}

// Bytes to decode: a whole file, or the part of one that begins at `start`.
struct Origin {
  std::string name;
  LineAndColumn start;
};

// Says that `byte`, which follows the UTF-8 text `before`, does not fit `encoding`.
Diagnostic bad_byte(const Origin& origin, std::string before, char byte,
                    std::string_view encoding) {
  before = normalised(std::move(before));
  const auto [line, column] = counted_from(origin.start, line_and_column(before, before.size()));
  return {{origin.name, line, column, 1},
          fmt::format("the byte 0x{:02X} is not valid {}.", static_cast<unsigned char>(byte),
                      printable(encoding)),
          "Retype it and save the file as UTF-8, or name the file's encoding with " +
              setting("encoding", "NAME") + "."};
}

Diagnostic not_utf8(const Origin& origin, const std::string& bytes) {
  const std::size_t valid = valid_utf8_length(bytes);
  return bad_byte(origin, bytes.substr(0, valid), bytes[valid], "UTF-8");
}

std::string converted(std::string& bytes, const Origin& origin, const std::string& encoding) {
  const auto converter = converter_from(encoding);
  std::string text;
  std::array<char, 1 << 14> block{};
  char* from = bytes.data();
  std::size_t unread = bytes.size();
  for (bool is_flushed = false; !is_flushed;) {
    // A last call with no input gives up a letter that was held back in case an accent followed.
    is_flushed = unread == 0;
    char* to = block.data();
    std::size_t room = block.size();
    const std::size_t result =
        iconv(converter.get(), is_flushed ? nullptr : &from, &unread, &to, &room);
    const bool is_invalid = result == SIZE_MAX && errno != E2BIG;
    text.append(block.data(), to);
    if (is_invalid) throw InputError(std::vector{bad_byte(origin, text, *from, encoding)});
  }
  // The GNU iconv lets through numbers that lie past the last character.
  if (!is_utf8(text)) throw InputError(std::vector{not_utf8(origin, text)});
  return normalised(std::move(text));
}

// The first word beyond ASCII, as it reads in `encoding`. Nothing if the bytes do not fit that.
std::optional<std::string> first_word_in(std::string line, const std::string& encoding) {
  try {
    const std::string text = converted(line, {}, encoding);
    const auto start = static_cast<std::size_t>(
        std::ranges::find_if(text, [](char byte) { return (byte & 0x80) != 0; }) - text.begin());
    return backticked(text.substr(start, text.find_first_of("\"',; \t\n", start) - start));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

// A kanji or two is too little for the detector, and then only the reader can tell. `guess` is
// empty if the detector made none.
Message shift_jis_hint(std::string_view bytes, const std::string& guess) {
  const std::size_t first = valid_utf8_length(bytes);
  const std::size_t start = bytes.rfind('\n', first) + 1;
  const std::string line(bytes.substr(start, bytes.find('\n', first) - start));
  const std::optional<std::string> as_guessed =
      guess.empty() ? std::nullopt : first_word_in(line, guess);
  const std::optional<std::string> as_japanese = first_word_in(line, "shift-jis");
  if (!as_japanese || as_japanese == as_guessed) return {};
  return (as_guessed ? fmt::format(" That gives {}, but with ", *as_guessed) : " With ") +
         setting("encoding", "shift-jis") + fmt::format(" it reads {}.", *as_japanese);
}

// Names the binary files that are often given in place of text.
void refuse_binary(std::string_view bytes, const std::string& name) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw InputError(Place{name}, "this is a workbook or an archive.", "Save the sheet as CSV.");
  }
  // The mark is in tar's first header, which is padded with NULs.
  if (bytes.size() >= 512 && bytes.substr(257, 5) == "ustar" && bytes[511] == '\0') {
    throw InputError(Place{name}, "this is a tar archive.", "Unpack it first.");
  }
  if (bytes.starts_with("\x1F\x8B")) {
    throw InputError(Place{name}, "this is compressed.", "Unpack it first.");
  }
}

// Decodes the parts of one file in order. No part may end within a character or a line end.
class Decoder {
 public:
  Decoder(std::string name, std::string encoding, std::function<void(const Message&)> warn)
      : origin_{std::move(name)}, named_(std::move(encoding)), warn_(std::move(warn)) {
    check_encoding(named_);
  }

  // Takes the file's first bytes.
  void begin(std::string_view bytes) {
    refuse_binary(bytes, origin_.name);
    encoding_ = marked_encoding(bytes);
  }

  std::string decode(std::string bytes) {
    if (!encoding_.empty() && encoding_ != "UTF-8") return converted(bytes, origin_, encoding_);

    // ISO 2022 writes every character in ASCII, so its text would pass for UTF-8.
    if (is_utf8(bytes) && !(may_be_iso_2022() && is_ascii(bytes))) {
      if (encoding_.empty() && !is_ascii(bytes)) encoding_ = "UTF-8";
      return normalised(std::move(bytes));
    }
    encoding_ = encoding_.empty() && !named_.empty() ? named_ : guess(bytes);
    return converted(bytes, origin_, encoding_);
  }

  // Takes the text of a part, before the next is decoded.
  void pass(std::string_view text) {
    origin_.start = counted_from(origin_.start, line_and_column(text, text.size()));
  }

  // The last place at which a part may end, or 0. It lies between a punctuation mark or a line feed
  // and more ASCII, since in no encoding does a byte below `0` continue a character.
  std::size_t last_cut(std::string_view bytes) const {
    if (may_be_iso_2022()) return 0;  // what a byte means depends on all before it
    const auto wide = std::ranges::find(kWideEncodings, encoding_, &WideEncoding::name);
    const std::size_t size = wide == kWideEncodings.end() ? 1 : wide->mark.size();
    const auto ascii_at = [&](std::size_t at) {
      const std::string_view unit = bytes.substr(at, size);
      const int code = static_cast<unsigned char>(unit[size == 1 ? 0 : wide->ascii_byte]);
      return std::ranges::count(unit, '\0') + (code != 0) == std::ssize(unit) ? code : 0xFF;
    };
    for (std::size_t units = bytes.size() / size; units >= 2; --units) {
      const std::size_t at = (units - 1) * size;
      const int before = ascii_at(at - size);
      if (before < '0' && before != '\r' && before != '\x1A' && ascii_at(at) < 0x80) return at;
    }
    return 0;
  }

 private:
  bool may_be_iso_2022() const { return named_.find("2022") != std::string::npos; }

  std::string guess(const std::string& bytes) const {
    Diagnostic warning = not_utf8(origin_, bytes);
    std::string guess = encoding_.empty() ? detected_encoding(bytes) : encoding_;
    if (guess == "UTF-8" || !converter_from(guess)) {
      // Sound UTF-8 further up shows that the byte is a stray one.
      if (is_ascii(std::string_view(bytes).substr(0, valid_utf8_length(bytes))))
        warning.hint = warning.hint + shift_jis_hint(bytes, "");
      throw InputError(std::vector{warning});
    }
    warning.hint =
        "The file is read as " + guess + ", which is a guess." + shift_jis_hint(bytes, guess) +
        " If the guess is wrong, name the encoding with " + setting("encoding", "NAME") + ".";
    if (warn_) warn_(warning.text());
    return guess;
  }

  Origin origin_;
  std::string named_;  // by the user
  std::function<void(const Message&)> warn_;
  std::string encoding_;  // empty while all has been ASCII
};

}  // namespace

void check_encoding(const std::string& encoding) {
  if (encoding.empty() || converter_from(encoding)) return;
  throw InputError(std::vector{
      Diagnostic{.message = "there is no encoding " + backticked(encoding) + ".",
                 .hint = "Try `shift-jis`, `windows-1252` or another name that `iconv -l` lists.",
                 .setting = "encoding"}});
}

std::string decode_text(std::string bytes, const std::string& name, const std::string& encoding,
                        const std::function<void(const Message&)>& warn) {
  Decoder decoder(name, encoding, warn);
  decoder.begin(bytes);
  return decoder.decode(std::move(bytes));
}

Pieces pieces_of(std::string whole) {
  constexpr std::size_t kPieceBytes = 1 << 16;
  return [whole = std::move(whole), at = std::size_t{0}]() mutable {
    std::string piece = whole.substr(at, kPieceBytes);
    at += piece.size();
    return piece;
  };
}

Pieces decode_pieces(Pieces bytes, const std::string& name, std::string encoding,
                     std::function<void(const Message&)> warn) {
  return [source = std::move(bytes), decoder = Decoder(name, std::move(encoding), std::move(warn)),
          name, held = std::string(), is_first = true, has_ended = false]() mutable {
    constexpr std::size_t kPartBytes = 1 << 20;
    constexpr SizeLimit kUncutLimit{std::size_t{2} << 30, "text that cannot be read in parts"};
    std::size_t end = 0;
    for (std::size_t wanted = held.size() + kPartBytes; end == 0; wanted *= 2) {
      while (!has_ended && held.size() < wanted) {
        const std::string piece = source();
        kUncutLimit.check(name, held.size() + piece.size());
        held += piece;
        has_ended = piece.empty();
      }
      if (std::exchange(is_first, false)) decoder.begin(held);
      if (held.empty()) return held;
      end = has_ended ? held.size() : decoder.last_cut(held);
    }
    std::string text = decoder.decode(held.substr(0, end));
    decoder.pass(text);
    held.erase(0, end);
    return text;
  };
}

}  // namespace truehit
