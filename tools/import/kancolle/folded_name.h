// The several ways in which people type one name of a ship or an item, made into one.
#pragma once

#include <string>
#include <string_view>

namespace truehit::kancolle {

// A wide letter, digit, mark or space, as Japanese keyboards type them, in its ASCII form.
char32_t narrowed(char32_t character);

// A name without its case, spaces, character width, or choice among characters that look alike.
std::string folded_name(std::string_view name);

}  // namespace truehit::kancolle
