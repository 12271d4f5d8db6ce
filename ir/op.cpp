#include <jitcode/ir/op.hpp>

#include <absl/container/flat_hash_map.h>

namespace jitcode {

std::optional<Op> find_op(std::string_view name) {
  static const auto by_name = [] {
    absl::flat_hash_map<std::string_view, Op> ops(kOpCount);
    for (std::size_t number = 0; number < kOpCount; ++number) {
      const auto op = static_cast<Op>(number);
      ops.emplace(info(op).name, op);
    }
    return ops;
  }();
  const auto found = by_name.find(name);
  return found == by_name.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace jitcode
