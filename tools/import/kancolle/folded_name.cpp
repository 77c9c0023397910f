#include "tools/import/kancolle/folded_name.h"

#include "engine/text/strings.h"

namespace truehit::kancolle {
namespace {

// The full forms of the half-width kana, which start at U+FF61.
constexpr std::u32string_view kFullKana =
    U"。「」、・ヲァィゥェォャュョッーアイウエオカキクケコサシスセソ"
    U"タチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワン";

char32_t usual_form(char32_t character) {
  if (character >= 0xFF61 && character - 0xFF61 < kFullKana.size()) {
    return kFullKana[character - 0xFF61];
  }
  if (character >= U'ぁ' && character <= U'ゖ') return character - U'ぁ' + U'ァ';
  // Each of these kanji is often typed for the kana that it resembles, and the other way round.
  if (character == U'二') return U'ニ';
  if (character == U'口') return U'ロ';
  // Web pages have typographic hyphens and dashes, and spaces that do not break.
  if ((character >= 0x2010 && character <= 0x2015) || character == 0x2212) return U'-';
  return character == 0xA0 ? U' ' : narrowed(character);
}

// The one character for `kana` followed by a separate voicing mark, or 0 if there is none.
char32_t voiced(char32_t kana, char32_t mark) {
  const auto is_in = [&](std::u32string_view row) { return row.find(kana) != row.npos; };
  if (mark == 0xFF9F || mark == 0x309A) return is_in(U"ハヒフヘホ") ? kana + 2 : 0;
  if (mark != 0xFF9E && mark != 0x3099) return 0;
  if (kana == U'ウ') return U'ヴ';
  return is_in(U"カキクケコサシスセソタチツテトハヒフヘホ") ? kana + 1 : 0;
}

}  // namespace

char32_t narrowed(char32_t character) {
  if (character >= 0xFF01 && character <= 0xFF5E) return character - 0xFF01 + '!';
  return character == 0x3000 ? U' ' : character;
}

std::string folded_name(std::string_view name) {
  std::u32string characters;
  while (!name.empty()) {
    const char32_t character = usual_form(take_character(name).value_or(U'\uFFFD'));
    if (const char32_t joined = characters.empty() ? 0 : voiced(characters.back(), character)) {
      characters.back() = joined;
    } else if (character != ' ') {
      characters += character;
    }
  }
  std::string folded;
  for (const char32_t character : characters) append_character(folded, character);
  return lowered(folded);
}

}  // namespace truehit::kancolle
