#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace onnxmap::checking {

/// Numbers distinct names from zero. The names stay in the model, and the table stays sound even if
/// they change there.
class NameTable {
 public:
  std::optional<std::size_t> find(std::string_view name) const noexcept;
  /// The name's number, and whether it is new.
  std::pair<std::size_t, bool> insert(std::string_view name);
  bool is_new(std::string_view name) { return insert(name).second; }

 private:
  struct Bucket {
    std::uint64_t hash = 0;
    std::size_t number_plus_one = 0;
  };

  /// The bucket that has the name, or the empty one where it belongs.
  std::size_t probe(std::string_view name, std::uint64_t hash) const noexcept;
  void grow();

  std::vector<std::string_view> names_;
  std::vector<Bucket> buckets_;
};

/// The values that the graph in hand can see: its own so far, and those of the graphs around it.
class Scope {
 public:
  enum class Visible : std::uint8_t { no, outside, here };

  void enter() { starts_.push_back(definitions_.size()); }
  /// Forgets what the graph defined.
  void leave() noexcept;

  Visible find(std::string_view name) const noexcept;
  /// Says how the name was visible before.
  Visible define(std::string_view name);

 private:
  struct Definition {
    std::size_t number;
    std::size_t earlier_depth;
  };

  Visible visibility(std::size_t depth) const noexcept {
    if (depth == 0) return Visible::no;
    return depth == starts_.size() ? Visible::here : Visible::outside;
  }

  NameTable names_;
  std::vector<std::size_t> depths_;  ///< By a name's number: of the graph that has it, or zero.
  std::vector<Definition> definitions_;
  std::vector<std::size_t> starts_;  ///< Of each open graph's definitions.
};

}  // namespace onnxmap::checking
