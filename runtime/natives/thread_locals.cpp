// The thread locals of the one thread that a run is. They start as zero, but for its ident.
#include <array>

#include <fmt/core.h>

#include <jitcode/runtime/natives/native.hpp>

namespace jitcode {
namespace {

// Empty after a fault.
std::string_view name_at(Cpu& cpu, Int offset) {
  const std::vector<std::string>& names = cpu.program.thread_locals;
  const Word index = to_word(offset) / sizeof(Word);
  if (to_word(offset) % sizeof(Word) == 0 && index < names.size()) return names[index];
  cpu.stop(Trap::raw, fmt::format("{} is not the offset of a thread local", offset));
  return {};
}

Word get(Cpu& cpu, Kind wanted) {
  const Int offset = from_word<Int>(cpu.arguments.at(Kind::int_, 0));
  const bool is_ident = name_at(cpu, offset) == "thread_ident";
  if (wanted == Kind::ref) {
    const auto stored = cpu.process.thread_local_refs.find(offset);
    return stored == cpu.process.thread_local_refs.end() ? 0 : to_word(stored->second.get());
  }
  return cpu.process.thread_local_words.try_emplace(offset, is_ident ? 1 : 0).first->second;
}

void store_int(Cpu& cpu, Int offset, Int value) {
  if (!name_at(cpu, offset).empty()) cpu.process.thread_local_words[offset] = to_word(value);
}

void store_ref(Cpu& cpu, Int offset, Ref value) {
  if (name_at(cpu, offset).empty()) return;
  cpu.process.thread_local_refs.erase(offset);
  cpu.process.thread_local_refs.try_emplace(offset, cpu.heap, value);
}

constexpr std::array kThreadLocalNatives = {
    Native{"OS_THREADLOCALREF_GET", {}, 5, {{{1, 0, 0}}}, std::nullopt, get},
    by_name<store_int>("llop.threadlocalref_store_i"),
    by_name<store_ref>("llop.threadlocalref_store_r"),
};

}  // namespace

std::span<const Native> thread_local_natives() { return kThreadLocalNatives; }

}  // namespace jitcode
