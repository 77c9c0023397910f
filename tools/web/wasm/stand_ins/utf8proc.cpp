// The three functions of utf8proc that the engine calls, by Boost and the C library.
#include <utf8proc.h>

#include <boost/nowide/utf/utf.hpp>
#include <cwchar>

namespace {

namespace utf = boost::nowide::utf;

}  // namespace

utf8proc_ssize_t utf8proc_iterate(const utf8proc_uint8_t* str, utf8proc_ssize_t strlen,
                                  utf8proc_int32_t* codepoint_ref) {
  const char* const start = reinterpret_cast<const char*>(str);
  const char* next = start;
  const utf::code_point character = utf::utf_traits<char>::decode(next, start + strlen);
  if (character == utf::illegal || character == utf::incomplete) return UTF8PROC_ERROR_INVALIDUTF8;
  *codepoint_ref = static_cast<utf8proc_int32_t>(character);
  return next - start;
}

utf8proc_ssize_t utf8proc_encode_char(utf8proc_int32_t codepoint, utf8proc_uint8_t* dst) {
  const auto character = static_cast<utf::code_point>(codepoint);
  if (character > 0x10FFFF) return 0;
  char* const start = reinterpret_cast<char*>(dst);
  return utf::utf_traits<char>::encode(character, start) - start;
}

int utf8proc_charwidth(utf8proc_int32_t codepoint) {
  const int columns = wcwidth(codepoint);
  return columns < 0 ? 0 : columns;
}
