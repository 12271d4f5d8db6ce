// What the repr of one of RPython's low-level types tells: `<GcArray of Char >`,
// `<Struct timespec { c_tv_sec, c_tv_nsec }>`, `<Signed>`. A bare name stands for itself.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace jitcode {

struct LowLevelType {
  struct Member {
    std::string name;
    std::string scalar;  // empty if the repr gives only names
  };

  bool is_gc = false;
  bool is_array = false;
  std::string name;             // of a struct or primitive; of an array's scalar items
  std::vector<Member> members;  // of a struct; of an array's struct items
};

// Pointers come back as the scalar `ref`, or as `i64` if they are raw.
LowLevelType parse_low_level_type(std::string_view repr);

}  // namespace jitcode
