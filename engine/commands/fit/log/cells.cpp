// The numbers and names in a log's cells, as spreadsheets write them.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/commands/fit/log/log.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

// Typeset and full-width characters as plain ones. A space or an apostrophe between thousands
// becomes a plain space.
std::string in_ascii(std::string_view cell) {
  std::string text;
  while (!cell.empty()) {
    char32_t c = take_character(cell).value_or(U'?');
    if (c >= U'！' && c <= U'～') c -= U'！' - U'!';
    if (c == U'−') c = U'-';
    if (std::u32string_view(U"\u00A0\u2009\u202F\u3000'’").find(c) != std::u32string_view::npos)
      c = U' ';
    append_character(text, c);
  }
  return text;
}

// `text` as a plain number, if it is one with `decimal` as its decimal mark. The other mark or a
// space may group its thousands.
std::optional<std::string> read_with_mark(std::string_view text, char decimal) {
  const std::string thousands{decimal == '.' ? ',' : '.', ' '};
  const bool is_percentage = text.ends_with('%');
  text = trimmed(text.substr(0, text.size() - (is_percentage ? 1 : 0)));
  const std::size_t start = std::min(text.find_first_not_of("+-"), text.size());
  const std::size_t end =
      std::min(text.find_first_not_of("0123456789" + thousands, start), text.size());
  const std::string_view whole = text.substr(start, end - start);

  std::string plain(text.substr(0, start));
  const bool is_grouped = whole.find_first_of(thousands) != std::string_view::npos;
  if (is_grouped && (whole.front() == '0' || whole.size() % 4 == 0)) return std::nullopt;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    const bool is_digit = thousands.find(whole[i]) == std::string::npos;
    if (is_grouped && is_digit == ((whole.size() - i) % 4 == 0)) return std::nullopt;
    if (is_digit) plain += whole[i];
  }
  for (const char c : text.substr(end)) {
    if (c == thousands.front()) return std::nullopt;
    plain += c == decimal ? '.' : c;
  }
  if (is_percentage) plain += '%';
  return parse_decimal(plain) ? std::optional(plain) : std::nullopt;
}

// The digits of a whole number that `number`, its nearest double, does not equal. Otherwise empty.
std::string digits_beyond_double(std::string_view cell, double number) {
  if (std::abs(number) < 0x1p53) return {};
  cell.remove_prefix(std::min(cell.find_first_not_of("+-0"), cell.size()));
  if (!std::ranges::all_of(cell, is_digit) || cell == fmt::format("{:.0f}", std::abs(number)))
    return {};
  return fmt::format("{}{}", number < 0 ? "-" : "", cell);
}

}  // namespace

DecimalMark decimal_mark_shown(std::string_view cell) {
  if (cell.find_first_of(".,") == std::string_view::npos) return DecimalMark::kUnknown;
  const std::string text = in_ascii(cell);
  const bool point_fits = read_with_mark(text, '.').has_value();
  if (point_fits == read_with_mark(text, ',').has_value()) return DecimalMark::kUnknown;
  return point_fits ? DecimalMark::kPoint : DecimalMark::kComma;
}

std::string plain_number(std::string_view cell, DecimalMark mark) {
  const std::string text = in_ascii(cell);
  const std::optional<std::string> by_point = read_with_mark(text, '.');
  const std::optional<std::string> by_comma = read_with_mark(text, ',');
  if (!by_point || !by_comma) return by_point.value_or(by_comma.value_or(std::string(cell)));
  if (mark == DecimalMark::kUnknown && by_point != by_comma) {
    throw InputError(fmt::format("{} could be {} or {}.", backticked(cell), *by_point, *by_comma),
                     "Say which with " + setting("decimal", "point") + " or " +
                         setting("decimal", "comma") + ".");
  }
  return mark == DecimalMark::kComma ? *by_comma : *by_point;
}

std::vector<CellMeaning> meanings_of(std::span<const std::string> cells,
                                     std::span<const std::string> choices) {
  const auto are_all = [&](const auto& test) {
    return std::ranges::all_of(cells,
                               [&](const std::string& cell) { return cell.empty() || test(cell); });
  };
  const auto has = [&](std::string_view letter) { return find_name(cells, letter).has_value(); };
  // A spreadsheet keeps a choice from being run as a formula with an apostrophe.
  const auto bare = [](std::string_view cell) {
    return cell.substr(cell.starts_with('\'') ? 1 : 0);
  };
  const auto choice_in = [&](std::string_view cell) { return find_name(choices, bare(cell)); };
  const bool are_choices = are_all(choice_in);
  const bool are_truths =
      !are_choices && are_all(parse_bool) && !(has("f") && has("n")) && !(has("t") && has("y"));

  std::vector<CellMeaning> meanings;
  meanings.reserve(cells.size());
  for (const std::string& cell : cells) {
    if (const std::optional<double> number = parse_number(bare(cell))) {
      const std::string digits = digits_beyond_double(bare(cell), *number);
      meanings.push_back({.is_word = !digits.empty(), .number = *number, .word = digits});
    } else if (are_truths && !cell.empty()) {
      meanings.push_back({.number = parse_bool(cell) == true ? 1.0 : 0.0});
    } else {
      const std::optional<std::size_t> choice = are_choices ? choice_in(cell) : std::nullopt;
      meanings.push_back(
          {.is_word = true, .word = choice ? choices[*choice] : column_key(bare(cell))});
    }
  }
  return meanings;
}

std::string column_key(std::string_view name) {
  std::string key;
  for (const char c : lowered(trimmed(in_ascii(name)))) {
    const bool joins = std::string_view(" ._-\t\n").find(c) != std::string_view::npos;
    if (!joins || !key.ends_with('_')) key += joins ? '_' : c;
  }
  return key;
}

std::optional<std::size_t> find_name(std::span<const std::string> names, std::string_view name) {
  auto found = std::ranges::find(names, name);
  if (found == names.end()) found = std::ranges::find(names, column_key(name), column_key);
  if (found == names.end()) return std::nullopt;
  return found - names.begin();
}

}  // namespace truehit
