// Tokens to syntax, by recursive descent.
#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/rule/lexer.h"
#include "engine/rule/syntax.h"

namespace truehit::rule {

// What the `type` statements so far have named, in all of a rule's files.
struct NamedTypes {
  struct Entry {
    WrittenType type;
    std::size_t bytes = 0;  // of its text, with the types that it names written out
  };

  std::map<std::string_view, Entry> by_name;
  std::size_t bytes_written_out = 0;
};

class Parser {
 public:
  Parser(std::string_view text, std::uint32_t source, NamedTypes& types)
      : text_(text), tokens_(tokenize(text, source)), types_(types) {}

  // One at a time, so that a used file can name its types before the next statement is read.
  std::optional<Clause> next_statement();
  Node whole_expression();

 private:
  // parser.cpp: tokens, names and constants.
  const Token& peek(std::size_t ahead = 0) const;
  const Token& take();
  bool sees(std::string_view text) const { return peek().text == text; }
  bool sees(TokenKind kind) const { return peek().kind == kind; }
  bool accept(std::string_view text);
  bool accept_on_any_line(std::string_view text);
  void expect(std::string_view text, std::string_view purpose);
  void skip_line_ends();
  Position since(Position start) const { return through(start, tokens_[next_ - 1].at); }
  [[noreturn]] void expected(std::string_view what) const;
  bool sees_name() const;
  Name word(std::string_view what);
  Name dotted_name(std::string_view what);
  Name plain_name(std::string_view what);
  std::string string(std::string_view what);
  std::optional<double> signed_number();
  std::optional<Interval> bounds();
  Literal literal();

  // parse_type.cpp
  WrittenType declared_type(std::size_t lists_around);
  WrittenType scalar_type();
  void more_choices(WrittenType& type);
  WrittenType named_type(std::size_t lists_around);
  void type_definition();
  std::vector<WrittenField> fields(std::size_t lists_around);

  // parse_expression.cpp, loosest first.
  Node expression_or_range() { return range_from(expression()); }
  Node expression();
  Node conditional();
  Node logical(ExprKind kind);
  Node negation();
  Node comparison();
  Node arithmetic(OperatorTraits::Notation level = OperatorTraits::kAdditive);
  Node signed_primary();
  Node prefixed(Operator op, Node (Parser::*operand)());
  Node primary();
  Node range_from(Node low);
  Node call();
  Node match();

  // parse_list.cpp
  Node list();
  Node generator(ExprKind kind, Position start, Node term);
  Node selected(Node whole);
  Node subscript();
  bool another_item(std::string_view closer);

  // parse_statement.cpp
  bool sees_assignment() const;
  bool sees_statement(std::string_view keyword) const;
  bool more_statements();
  void end_statement();
  std::vector<Clause> block();
  Clause top_level_statement();
  Clause statement();
  void declaration(Clause& clause);
  void assignment(Clause& clause);
  void branch(Clause& clause);
  void for_loop(Clause& clause);
  void while_loop(Clause& clause);
  std::uint32_t loop_limit();
  void input(Clause& clause);
  void function(Clause& clause);
  void output_or_formula(Clause& clause);

  std::string_view text_;
  std::vector<Token> tokens_;
  NamedTypes& types_;
  std::size_t next_ = 0;
  std::size_t depth_ = 0;          // of the recursions that no bracket bounds: `else if`, `- - x`
  std::size_t open_subjects_ = 0;  // the matches whose subject is being read
};

// Gives a node its height, and refuses one that is past the limit.
Node measured(Node node);

}  // namespace truehit::rule
