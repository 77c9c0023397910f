// The types of inputs and fields, and the names that a rule gives to them.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "engine/rule/compile_error.h"
#include "engine/rule/keywords.h"
#include "engine/rule/limits.h"
#include "engine/rule/parser.h"
#include "engine/text/suggest.h"

namespace truehit::rule {
namespace {

// The most lists that lie inside one another in `type`, through its fields too.
std::size_t list_depth(const WrittenType& type) {
  std::size_t inside = 0;
  for (const WrittenField& field : type.fields) inside = std::max(inside, list_depth(field.type));
  return type.depth + inside;
}

std::optional<std::string> nearest_type(const NamedTypes& types, std::string_view name) {
  std::vector<std::string> names;
  names.reserve(types.by_name.size());
  for (const auto& named : types.by_name) names.emplace_back(named.first);
  return nearest_name(name, names);
}

}  // namespace

WrittenType Parser::declared_type(std::size_t lists_around) {
  std::uint32_t depth = 0;
  while (sees("list")) {
    check_list_depth(lists_around + ++depth, take().at);
    expect("of", "and the elements' type, as in `list of int` or `list of { power: int }`");
  }
  WrittenType type;
  if (depth > 0 && accept("{")) {
    type.fields = fields(lists_around + depth);
  } else if (types_.by_name.contains(peek().text)) {
    type = named_type(lists_around + depth);
  } else {
    type = scalar_type();
  }
  if (type.kind == ScalarType::Kind::kChoice && type.depth == 0) more_choices(type);
  type.depth += depth;
  return type;
}

WrittenType Parser::scalar_type() {
  WrittenType type;
  if (accept("bool")) {
    type.kind = ScalarType::Kind::kBool;
  } else if (sees(TokenKind::kString)) {
    type.kind = ScalarType::Kind::kChoice;
    type.choices.push_back(literal());
  } else if (sees("int") || sees("real")) {
    type.kind = take().text == "int" ? ScalarType::Kind::kInt : ScalarType::Kind::kReal;
    const std::size_t first = next_;
    type.bounds = bounds().value_or(Interval{});
    if (next_ > first && std::none_of(&tokens_[first], &tokens_[next_],
                                      [](const Token& token) { return token.text == ".."; })) {
      expected("`..` for a range, or `=` before a default");
    }
    if (type.kind == ScalarType::Kind::kInt && (type.bounds.low != std::floor(type.bounds.low) ||
                                                type.bounds.high != std::floor(type.bounds.high))) {
      throw CompileError(since(tokens_[first].at), "the ends of an int's range are whole numbers.")
          .with_hint("For fractions, use `real`.");
    }
  } else {
    if (sees("{")) {
      throw CompileError(peek().at, "a record stands only in a list.")
          .with_hint("Write `list of { ... }`.");
    }
    if (const auto nearest = nearest_type(types_, peek().text)) {
      throw CompileError(peek().at, "there is no type `{}` above this line.", peek().text)
          .with_hint("Did you mean `" + *nearest + "`?");
    }
    expected(R"(a type: `bool`, `int`, `real`, choices such as "a" | "b", or `list of ...`)");
  }
  return type;
}

void Parser::more_choices(WrittenType& type) {
  while (accept_on_any_line("|")) {
    skip_line_ends();
    if (types_.by_name.contains(peek().text)) {
      throw CompileError(peek().at, "a named type can only come first among choices.")
          .with_hint("After it, write each further choice in quotes.");
    }
    if (!sees(TokenKind::kString)) expected("another choice in quotes");
    type.choices.push_back(literal());
  }
}

// Types that name one another could grow without bound, so each use counts as its text would.
WrittenType Parser::named_type(std::size_t lists_around) {
  const Token& name = take();
  const NamedTypes::Entry& named = types_.by_name.at(name.text);
  check_list_depth(lists_around + list_depth(named.type), name.at);
  types_.bytes_written_out += named.bytes;
  if (types_.bytes_written_out > kMaxRuleBytes) {
    throw CompileError(name.at, "a rule's named types, written out, are past the limit of {} MB.",
                       kMaxRuleBytes >> 20);
  }
  return named.type;
}

void Parser::type_definition() {
  take();
  const Name name = plain_name("a type's name");
  if (std::ranges::count(kTypeWords, name.text) > 0 || types_.by_name.contains(name.text)) {
    throw CompileError(name.at, "there is already a type `{}`.", name.text);
  }
  expect("=", "and a type, as in `type percent = int 0..100`");
  const std::size_t before = types_.bytes_written_out;
  WrittenType type = declared_type(0);
  if (sees("=")) {
    throw CompileError(peek().at, "a type has no default. Give it to the input or the field.");
  }
  const std::size_t bytes = since(name.at).length + (types_.bytes_written_out - before);
  types_.by_name.emplace(name.text, NamedTypes::Entry{std::move(type), bytes});
}

std::vector<WrittenField> Parser::fields(std::size_t lists_around) {
  std::vector<WrittenField> written;
  skip_line_ends();
  do {
    WrittenField& field = written.emplace_back();
    field.name = word("a field's name");
    if (field.name.text.find('.') != std::string_view::npos) {
      throw CompileError(field.name.at, "a field's name has no dots.").with_hint("Use `_` here.");
    }
    expect(":", "and the field's type");
    field.type = declared_type(lists_around);
    if (accept("=")) field.default_value = expression_or_range();
    if (!accept(",") && !sees(TokenKind::kLineEnd) && !sees("}")) expected("`,` or `}`");
    skip_line_ends();
  } while (!accept("}"));
  return written;
}

}  // namespace truehit::rule
