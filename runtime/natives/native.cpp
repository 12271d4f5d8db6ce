#include <jitcode/runtime/natives/native.hpp>

#include <string>

namespace jitcode {
namespace {

template <class Predicate>
const Native* find_native(Predicate predicate) {
  for (const std::span<const Native> group :
       {number_natives(), memory_natives(), string_natives(), identity_natives(),
        thread_local_natives(), c_math_natives(), c_string_natives(), float_text_natives(),
        output_natives(), clock_natives()}) {
    for (const Native& native : group) {
      if (predicate(native)) return &native;
    }
  }
  return nullptr;
}

}  // namespace

const Native* native_for_oopspec(std::string_view tag) {
  if (tag.empty()) return nullptr;
  const bool is_numbered = tag.starts_with("OS=");
  return find_native([&](const Native& native) {
    return native.oopspec != 0 &&
           (is_numbered ? tag.substr(3) == std::to_string(native.oopspec) : tag == native.name);
  });
}

const Native* native_named(std::string_view name) {
  const std::size_t split = name.find("__", 1);
  const std::string_view base = name.substr(0, split);
  return find_native([&](const Native& native) {
    return native.name == base &&
           (split == std::string_view::npos || name.substr(split + 2).starts_with(native.types));
  });
}

}  // namespace jitcode
