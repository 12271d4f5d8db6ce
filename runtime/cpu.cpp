#include <jitcode/runtime/cpu.hpp>

#include <algorithm>

#include <fmt/core.h>

namespace jitcode {
namespace {

std::string_view example_value(const Unknown& unknown, std::string_view text) {
  if (text.starts_with("TotalOrderSymbolic"))
    return unknown.operand == 2 ? "SomeClass.max" : "SomeClass.min";
  if (text.ends_with("vtable>")) return "SomeClass";
  if (text == "<* struct rpy_string>") return "\"some text\"";
  if (text.starts_with("<* array")) return "[1, 2, 3]";
  constexpr PerKind<std::string_view> kExamples = {{"0", "some_object", "0.0"}};
  return kExamples[unknown.kind];
}

}  // namespace

void Checker::report(Cpu& cpu, Trap trap, const char* message) { cpu.stop(trap, message); }

void Checker::report_unknown(Cpu& cpu, Ref ref) { cpu.stop_at_unknown(ref.unknown_number()); }

Cpu::Cpu(const Program& linked, HeapOptions options)
    : Checker(*this),
      heap(linked.types, options),
      program(linked),
      raw(linked.raw_images, options.max_bytes) {
  prebuilt_.reserve(program.prebuilt.size());
  for (const ObjectImage& image : program.prebuilt) {
    prebuilt_.push_back(heap.allocate_prebuilt(program.types[image.type], image.length));
  }
  reset();
}

void Cpu::reset() {
  heap.reset();
  raw.reset();
  fault.reset();
  fuel = 0;
  tank = {};
  process = {};
  stub_uses.clear();
  for (std::size_t index = 0; index < prebuilt_.size(); ++index)
    fill(prebuilt_[index], program.prebuilt[index]);
}

std::string_view Cpu::name_of_prebuilt(Ref object) const {
  if ((object.flags() & Header::kPrebuilt) == 0) return {};
  for (std::size_t index = prebuilt_names_.size(); index < prebuilt_.size(); ++index) {
    prebuilt_names_[to_word(prebuilt_[index])] = program.prebuilt[index].name;
  }
  return prebuilt_names_.at(to_word(object));
}

void Cpu::fill(Ref object, const ObjectImage& image) {
  std::memcpy(object.at(kHeaderBytes), &image.bytes[kHeaderBytes],
              image.bytes.size() - kHeaderBytes);
  for (const ObjectImage::Link& link : image.links) {
    const Ref target = from_word<Ref>(evaluate(link.target));
    if (link.target.form == Datum::Form::fresh)
      heap.note_stores(object, link.offset, sizeof target);
    store(object.at(link.offset), target);
  }
}

Word Cpu::evaluate_object(const Datum& datum) {
  if (datum.form == Datum::Form::prebuilt) return to_word(prebuilt_[datum.bits]);
  if (datum.form == Datum::Form::unknown) {
    stop_at_unknown(static_cast<std::uint32_t>(datum.bits));
    return 0;
  }
  const ObjectImage& image = program.fresh[datum.bits];
  const Ref object = allocate(program.types[image.type], image.length);
  if (!object.is_null()) fill(object, image);
  return to_word(object);
}

Ref Cpu::allocate_slowly(const Type& type, Int length) {
  if (length < 0) {
    stop(Trap::length, fmt::format("the length {} is negative", length));
    return {};
  }
  const Ref object = heap.allocate(type, length);
  if (object.is_null()) {
    stop_at_limit(Trap::heap);
  } else {
    work(type.bytes_for(length));
  }
  return object;
}

bool Cpu::take_ration() {
  if (tank.is_interrupted()) {
    stop(Trap::interrupt, "interrupted");
    return false;
  }
  const std::int64_t taken = std::min(tank.fuel, tank.ration - fuel);
  tank.fuel -= taken;
  fuel += taken;
  if (fuel < 0) stop_at_limit(Trap::fuel);
  return fuel >= 0;
}

void Cpu::stop(Trap trap, std::string message, std::string note) {
  if (!fault) fault = {trap, std::move(message), std::move(note)};
}

void Cpu::stop_at_limit(Trap limit) {
  if (limit == Trap::fuel) stop(limit, "out of fuel", "if the code does end, raise --fuel");
  if (limit == Trap::depth)
    stop(limit, "calls nest too deep", "if the recursion does end, raise --max-depth");
  if (limit == Trap::heap) {
    stop(limit,
         fmt::format("out of memory: the heap is limited to {} bytes", heap.options().max_bytes),
         "if that much is needed, raise --max-heap");
  }
}

void Cpu::stop_at_unknown(std::uint32_t number) {
  if (fault) return;
  const Unknown& unknown = program.unknowns[number];
  fault = {Trap::unbound, "the result depends on a constant that the dump does not give",
           fmt::format("bind it with `.bind {} = {}`", program.site_of(unknown),
                       example_value(unknown, program.bytecode.constants.text(unknown.constant))),
           number};
}

void Cpu::stop_at_non_object(Ref ref) {
  if (ref.is_null()) stop(Trap::null, "the object is NULL");
  if (ref.is_tagged())
    stop(Trap::type, fmt::format("this is the tagged int {}, not an object", ref.tagged_value()));
  check_known(ref);
}

}  // namespace jitcode
