// The words of the language, for the parser and for an editor.
#pragma once

#include <array>
#include <string_view>

namespace truehit::rule {

inline constexpr auto kReservedWords = std::to_array<std::string_view>(
    {"and", "else", "false", "fn", "for", "if", "in", "let", "match", "not", "or", "return", "then",
     "true", "var", "while"});

// These are told from names by where they stand.
inline constexpr auto kUnreservedWords = std::to_array<std::string_view>(
    {"formula", "given", "input", "limit", "of", "output", "require", "type", "use", "within"});

inline constexpr auto kTypeWords = std::to_array<std::string_view>({"bool", "int", "real", "list"});

}  // namespace truehit::rule
