// RELOAD, the OHRRPGCE's binary tree format, in which heroes.reld is written.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace truehit::ohr {

// A view into a document's bytes. Its children stay unread until they are asked for, so no depth of
// nesting costs any stack.
struct ReloadNode {
  std::string_view name;
  double number = 0;      // 0 unless its value is a number
  std::string_view text;  // empty unless its value is a string
  std::int64_t child_count = 0;
  std::string_view child_bytes;
};

// Throws an InputError as soon as it reads damaged bytes.
class ReloadDocument {
 public:
  // `bytes` must outlive the document and its nodes.
  explicit ReloadDocument(std::string_view bytes);

  const ReloadNode& root() const { return root_; }

  std::vector<ReloadNode> children(const ReloadNode& parent, std::string_view name) const;
  std::optional<ReloadNode> find(const ReloadNode& parent, std::string_view name) const;

  // The first child of that name, or else an empty node.
  ReloadNode child(const ReloadNode& parent, std::string_view name) const {
    return find(parent, name).value_or(ReloadNode{});
  }

 private:
  ReloadNode take_node(std::string_view& bytes) const;

  std::vector<std::string_view> names_;
  ReloadNode root_;
};

}  // namespace truehit::ohr
