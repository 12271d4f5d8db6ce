// The state that ops and natives act on, named as in RPython: one machine's heap, raw memory and
// prebuilt objects, and the fault that ended its run.
//
// A failed check records the fault and gives a harmless value; the first fault wins. So an op is
// written straight through, and its engine asks `has_stopped` once it is done.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <jitcode/heap/heap.hpp>
#include <jitcode/heap/raw_memory.hpp>
#include <jitcode/runtime/checker.hpp>
#include <jitcode/runtime/program.hpp>
#include <jitcode/runtime/trap.hpp>

namespace jitcode {

// An engine gets its fuel in rations. Between two, the run can be interrupted, and no handler has
// to look for that.
struct Tank {
  std::int64_t fuel = std::numeric_limits<std::int64_t>::max();
  std::int64_t ration = 1 << 20;
  const std::atomic<bool>* interrupt = nullptr;  // the run stops soon after this is set

  [[nodiscard]] bool is_interrupted() const { return interrupt != nullptr && *interrupt; }
};

class Cpu : public Checker {
 public:
  static constexpr std::size_t kBytesPerFuel = 64;
  static constexpr std::size_t kSmallObjectBytes = 512;  // for which no fuel is worth charging

  Cpu(const Program& linked, HeapOptions options);
  Cpu(const Cpu&) = delete;
  Cpu& operator=(const Cpu&) = delete;
  ~Cpu() = default;

  // Puts the heap, raw memory and prebuilt objects back as they were. Prebuilt refs stay the same.
  void reset();

  // Makes the objects that `datum` needs. Stops if it is unknown.
  Word evaluate(const Datum& datum) {
    return datum.form == Datum::Form::word ? datum.bits : evaluate_object(datum);
  }

  [[nodiscard]] Ref prebuilt(std::size_t index) const { return prebuilt_[index]; }
  [[nodiscard]] std::string_view name_of_prebuilt(Ref object) const;
  [[nodiscard]] const Type& type_of(Ref object) const { return program.types[object.type()]; }

  // NULL if it stops.
  Ref allocate(const Type& type, Int length = 0) {
    const std::size_t size = type.bytes_for(length);
    const bool is_small = (to_word(length) | size) < kSmallObjectBytes;
    const Ref object = is_small ? heap.try_allocate(type.id(), size) : Ref();
    if (object.is_null()) return allocate_slowly(type, length);
    if (type.is_array()) store(object.at(type.size - sizeof(Int)), length);
    return object;
  }

  // These say whether the run may go on. Work is charged for in proportion to `bytes`.
  bool burn(std::int64_t amount) { return (fuel -= amount) >= 0 || take_ration(); }
  bool work(std::size_t bytes) { return burn(static_cast<std::int64_t>(bytes / kBytesPerFuel)); }

  [[nodiscard]] bool has_stopped() const { return fault.has_value(); }

  [[gnu::cold]] void stop(Trap trap, std::string message, std::string note = {});
  [[gnu::cold]] void stop_at_unknown(std::uint32_t number);
  [[gnu::cold]] void stop_at_limit(Trap limit);

  bool check_object(Ref ref) {
    if (!ref.is_object()) [[unlikely]]
      stop_at_non_object(ref);
    return ref.is_object();
  }

  Heap heap;
  const Program& program;
  RawMemory raw;
  std::optional<Fault> fault;
  std::int64_t fuel = 0;  // what is left of the ration
  Tank tank;
  Ref native_exception;  // set by a native that raises

  // The test whose `.given` stubs hold, and who is told of each call of a stub.
  std::uint32_t test = kNone;
  std::function<void(const Function&)> on_stub_call;
  absl::flat_hash_map<const StubCase*, std::size_t> stub_uses;  // of those with several outcomes

  std::function<void(const Function&, Value result)> on_native_return;

  // Gets what the program prints, which is dropped if this is empty.
  std::function<void(std::string_view)> output;

  // What the C library and the kernel would keep for the program.
  struct Process {
    Int error_number = 0;
    Word microseconds = 0;
    absl::flat_hash_map<Int, Word> thread_local_words;  // by offset
    std::map<Int, Root> thread_local_refs;
  };
  Process process;

  Arguments arguments;

 private:
  [[gnu::cold]] bool take_ration();
  Ref allocate_slowly(const Type& type, Int length);
  Word evaluate_object(const Datum& datum);
  void fill(Ref object, const ObjectImage& image);
  [[gnu::cold]] void stop_at_non_object(Ref ref);

  std::vector<Ref> prebuilt_;
  mutable absl::flat_hash_map<Word, std::string_view> prebuilt_names_;  // made when first needed
};

}  // namespace jitcode
