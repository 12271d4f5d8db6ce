// What the parts of the linker share: the program under construction, and a way to complain.
#pragma once

#include <string>
#include <utility>

#include <jitcode/runtime/program.hpp>

namespace jitcode {

struct Linking {
  Program& program;
  Diagnostics& diagnostics;

  [[nodiscard]] const Declarations& declarations() const { return program.bytecode.declarations; }

  void error(Location location, std::string message, std::string note = {}) const {
    diagnostics.error(program.bytecode.sources, location, std::move(message), std::move(note));
  }

  void warning(Location location, std::string message, std::string note = {}) const {
    diagnostics.warning(program.bytecode.sources, location, std::move(message), std::move(note));
  }

  // Returns the block's address.
  [[nodiscard]] Int add_raw_image(RawImage image) const {
    program.raw_images.push_back(std::move(image));
    const std::size_t block = RawMemory::kFirstImageBlock + program.raw_images.size() - 1;
    return RawAddress(static_cast<std::uint32_t>(block), 0).bits();
  }

  [[nodiscard]] RawImage& raw_image_at(Int address) const {
    return program.raw_images[RawAddress(address).block() - RawMemory::kFirstImageBlock];
  }
};

}  // namespace jitcode
