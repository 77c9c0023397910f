// Plain data as bytes for a spool. Only the process that wrote them reads them, so nothing is
// checked. A struct that holds strings or lists takes part through a packed_fields(), which ties
// the members to keep.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <variant>
#include <vector>

namespace truehit {

template <class Given, class Type>
concept MaybeConst = std::same_as<std::remove_const_t<Given>, Type>;

struct Packer {
  std::string bytes;

  template <class Value>
  void put(const Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (requires { pack_into(*this, value); }) {
      pack_into(*this, value);
    } else {
      std::apply([&](const auto&... field) { (this->put(field), ...); }, packed_fields(value));
    }
  }
  void put(const std::string& text) {
    put(text.size());
    bytes += text;
  }
  template <class Value>
  void put(const std::vector<Value>& list) {
    put(list.size());
    for (const Value& element : list) put(element);
  }
  template <class Value>
  void put(const std::optional<Value>& maybe) {
    put(maybe.has_value());
    if (maybe) put(*maybe);
  }
  template <class... Values>
  void put(const std::variant<Values...>& one_of) {
    put(one_of.index());
    std::visit([this](const auto& held) { this->put(held); }, one_of);
  }
};

struct Unpacker {
  std::string_view rest;

  template <class Value>
  Value next() {
    Value value{};
    take(value);
    return value;
  }

  template <class Value>
  void take(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      std::memcpy(&value, rest.data(), sizeof value);
      rest.remove_prefix(sizeof value);
    } else if constexpr (requires { unpack_from(*this, value); }) {
      unpack_from(*this, value);
    } else {
      std::apply([&](auto&... field) { (this->take(field), ...); }, packed_fields(value));
    }
  }
  void take(std::string& text) {
    const auto size = next<std::size_t>();
    text = rest.substr(0, size);
    rest.remove_prefix(size);
  }
  template <class Value>
  void take(std::vector<Value>& list) {
    list.resize(next<std::size_t>());
    for (Value& element : list) take(element);
  }
  template <class Value>
  void take(std::optional<Value>& maybe) {
    maybe = next<bool>() ? std::optional(next<Value>()) : std::nullopt;
  }
  template <class... Values>
  void take(std::variant<Values...>& one_of) {
    const auto held = next<std::size_t>();
    std::size_t index = 0;
    ((index++ == held ? take(one_of.template emplace<Values>()) : void()), ...);
  }
};

}  // namespace truehit
