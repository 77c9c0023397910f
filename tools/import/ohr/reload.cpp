#include "tools/import/ohr/reload.h"

#include <bit>
#include <string>

#include "tools/import/ohr/lumps.h"

namespace truehit::ohr {
namespace {

constexpr std::string_view kReloadMagic = "RELD\x01";
constexpr std::int64_t kMostNodeNames = 1 << 16;

enum ValueType : std::uint8_t { kNoValue, kInt8, kInt16, kInt32, kInt64, kDouble, kString };

[[noreturn]] void refuse_reload(const std::string& fault) {
  throw damaged_game("heroes.reld is cut off or corrupted: " + fault + '.');
}

// Every read goes through take_bytes(), so no other function needs to check a size.
std::string_view take_bytes(std::string_view& bytes, std::int64_t count) {
  if (count < 0 || static_cast<std::uint64_t>(count) > bytes.size()) {
    refuse_reload("a size of " + std::to_string(count) + " bytes does not fit in the " +
                  std::to_string(bytes.size()) + " that are left");
  }
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

// Signed and little-endian.
std::int64_t take_integer(std::string_view& bytes, int width) {
  std::uint64_t value = 0;
  for (const unsigned char byte : take_bytes(bytes, width)) {
    value = value >> 8 | std::uint64_t{byte} << 56;
  }
  return static_cast<std::int64_t>(value) >> (64 - 8 * width);
}

// Six bits and a sign, then seven bits a byte for as long as the top bit is set.
std::int64_t take_varint(std::string_view& bytes) {
  std::int64_t byte = take_integer(bytes, 1);
  const bool negative = (byte & 0x40) != 0;
  std::int64_t value = byte & 0x3f;
  for (int shift = 6; (byte & 0x80) != 0; shift += 7) {
    if (shift > 55) refuse_reload("a number has no end");
    byte = take_integer(bytes, 1);
    value |= (byte & 0x7f) << shift;
  }
  return negative ? ~value : value;
}

}  // namespace

ReloadDocument::ReloadDocument(std::string_view bytes) : names_(1) {
  if (!bytes.starts_with(kReloadMagic)) refuse_reload("it is no RELOAD document of version 1");
  std::string_view nodes = bytes.substr(kReloadMagic.size());
  take_integer(nodes, 4);  // the header's size, which is fixed
  take_bytes(bytes, take_integer(nodes, 4));

  const std::int64_t count = take_varint(bytes);
  if (count < 0 || count > kMostNodeNames) refuse_reload("its table of names has an absurd size");
  for (std::int64_t i = 0; i < count; ++i) names_.push_back(take_bytes(bytes, take_varint(bytes)));
  root_ = take_node(nodes);
}

ReloadNode ReloadDocument::take_node(std::string_view& bytes) const {
  std::string_view body = take_bytes(bytes, take_integer(bytes, 4));
  const std::int64_t name = take_varint(body);
  if (name < 0 || name >= std::ssize(names_)) refuse_reload("a node has an unknown name");

  ReloadNode node{.name = names_[name]};
  const std::int64_t type = take_integer(body, 1);
  if (type >= kInt8 && type <= kInt64) {
    node.number = static_cast<double>(take_integer(body, 1 << (type - kInt8)));
  } else if (type == kDouble) {
    node.number = std::bit_cast<double>(take_integer(body, 8));
  } else if (type == kString) {
    node.text = take_bytes(body, take_varint(body));
  } else if (type != kNoValue) {
    refuse_reload("a node has an unknown type");
  }
  node.child_count = take_varint(body);
  if (node.child_count < 0) refuse_reload("a node has a negative number of children");
  node.child_bytes = body;
  return node;
}

std::vector<ReloadNode> ReloadDocument::children(const ReloadNode& parent,
                                                 std::string_view name) const {
  std::vector<ReloadNode> found;
  std::string_view bytes = parent.child_bytes;
  for (std::int64_t i = 0; i < parent.child_count; ++i) {
    const ReloadNode node = take_node(bytes);
    if (node.name == name) found.push_back(node);
  }
  return found;
}

std::optional<ReloadNode> ReloadDocument::find(const ReloadNode& parent,
                                               std::string_view name) const {
  const std::vector<ReloadNode> found = children(parent, name);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

}  // namespace truehit::ohr
