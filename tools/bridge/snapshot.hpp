// Values and all that they reach, as a list of texts that holds no address. Two heaps have the
// same shape and contents if their lists are equal. bridge/'s snapshot.py writes the same texts.
//
// The roots come first; then the fields or items of each object, breadth first. A string is its
// contents. Any other object is its type and a number, so sharing and cycles show.
#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include <jitcode/runtime/inspect.hpp>

namespace jitcode::bridge {

class Snapshot {
 public:
  static constexpr std::size_t kWhole = std::numeric_limits<std::size_t>::max();

  // It ends after `budget` cells.
  Snapshot(const Cpu& cpu, std::span<const Value> roots, std::size_t budget = kWhole);

  [[nodiscard]] std::size_t size() const { return cells_.size(); }
  [[nodiscard]] const std::string& text(std::size_t cell) const { return cells_[cell].text; }
  [[nodiscard]] std::string joined() const;

  struct Path {
    std::size_t root;
    std::string steps;  // such as ".items[2]"
  };
  [[nodiscard]] Path path_to(std::size_t cell) const;

 private:
  struct Cell {
    std::string text;
    std::size_t holder;  // the cell where its object was first met; for a root, itself
    Int index;           // in an array; else negative
    std::string_view field;
  };

  struct Met {
    Ref object;
    std::size_t cell;
  };

  std::string describe(Value value);
  void add(Value value, std::size_t holder, Int index, std::string_view field);
  void add_struct(Met met);
  void add_array(Met met);

  const Cpu* cpu_;
  std::size_t budget_;
  std::vector<Cell> cells_;
  std::vector<Met> met_;
  absl::flat_hash_map<Word, std::size_t> numbers_;
};

}  // namespace jitcode::bridge
