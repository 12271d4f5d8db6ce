// Looks into objects by name, and writes values for people. Nothing here changes the heap.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <jitcode/runtime/cpu.hpp>

namespace jitcode {

// A struct on the heap, an item of an array of structs, or a declared raw struct.
class Record {
 public:
  struct Member {
    std::string_view name;
    Value value;
  };

  // Nothing if `value` is neither a struct nor the address of a declared raw one.
  static std::optional<Record> of(const Cpu& cpu, Value value);
  static Record of_item(const Cpu& cpu, Ref array, Int index);

  [[nodiscard]] const Type& type() const { return *type_; }
  [[nodiscard]] std::vector<Member> members() const;

  // An undeclared field goes by its descr's name, with or without the struct's name and `inst_`.
  [[nodiscard]] std::optional<Value> member(std::string_view name) const;

 private:
  Record(const Cpu& cpu, const Type& type, const std::byte* bytes)
      : cpu_(&cpu), type_(&type), bytes_(bytes) {}
  [[nodiscard]] Value read(const Field& field) const;

  const Cpu* cpu_;
  const Type* type_;
  const std::byte* bytes_;
};

// The type of an array or string, or null if `value` is neither.
const Type* sequence_type(const Cpu& cpu, Value value);

// For an array of scalars or a string; `index` is in bounds.
Value item_of(const Cpu& cpu, Ref sequence, Int index);

std::u32string text_of(const Cpu& cpu, Ref string);

inline constexpr std::size_t kDefaultBudget = 200;

// In the syntax of directives. What is nested is cut after about `budget` values.
std::string format_value(const Cpu& cpu, Value value, std::size_t budget = kDefaultBudget);

// The type and contents, even of an object that has a name.
std::string format_contents(const Cpu& cpu, Ref object);

// "f(1, null)", with the Cpu's arguments.
std::string format_call(const Cpu& cpu, const Function& function);

}  // namespace jitcode
