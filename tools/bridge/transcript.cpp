#include <jitcode/tools/bridge/transcript.hpp>

namespace jitcode::bridge {

void Transcript::start(Cpu& cpu) {
  cpu_ = &cpu;
  entries_.clear();
  open_.clear();
  new_objects_.clear();
  collections_.reset();
}

void Transcript::finish(Ref exception) { close_from(0, number_of(Value::of(exception))); }

Int Transcript::number_of(Value value) {
  if (value.kind != Kind::ref) return value.as<Int>();
  if (!value.as<Ref>().is_object()) return encoding_->number_of_non_object(value.as<Ref>());

  const Heap::Counts& counts = cpu_->heap.counts();
  const std::uint64_t collections = counts.minor_collections + counts.major_collections;
  if (std::exchange(collections_, collections) != collections) {
    numbers_.clear();
    for (std::size_t index = 0; index < cpu_->program.prebuilt.size(); ++index)
      numbers_[to_word(cpu_->prebuilt(index))] = RPythonEncoding::number_of_object(index);
    std::size_t index = encoding_->first_new_object();
    for (const Root& object : new_objects_)
      numbers_[to_word(object.get())] = RPythonEncoding::number_of_object(index++);
  }
  const auto [entry, is_new] = numbers_.try_emplace(
      value.bits,
      RPythonEncoding::number_of_object(encoding_->first_new_object() + new_objects_.size()));
  if (is_new) new_objects_.emplace_back(cpu_->heap, value.as<Ref>());
  return entry->second;
}

void Transcript::close_from(std::size_t depth, Int exception) {
  for (; open_.size() > depth; open_.pop_back()) {
    entries_[open_.back()].exception = exception;
    entries_[open_.back()].end = entries_.size();
  }
}

void Transcript::on_op(const Cpu& /*cpu*/, const FrameView& frame) {
  if (!is_whole()) return;
  const EncodedOp& op = encoding_->at(frame.position);
  if (frame.depth < open_.size()) {
    Entry& before = entries_[open_[frame.depth]];
    before.next = op.position;
    const OpInfo& about = info(before.op->op);
    if (about.calls && before.op->result != kNone)
      before.result = number_of({about.result, frame.registers[before.op->result]});
  }
  close_from(frame.depth, 0);
  open_.push_back(entries_.size());
  Entry& entry = entries_.emplace_back(Entry{frame.position, &op});
  for (const EncodedOp::Operand& value : op.values) {
    entry.values.push_back(value.slot == kNone
                               ? value.constant
                               : number_of({value.kind, frame.registers[value.slot]}));
  }
}

void Transcript::on_result(const Cpu& /*cpu*/, Value result) {
  if (is_whole()) entries_.back().result = number_of(result);
}

void Transcript::on_catch(const Cpu& /*cpu*/, const FrameView& frame, Ref exception) {
  if (is_whole()) close_from(frame.depth, number_of(Value::of(exception)));
}

}  // namespace jitcode::bridge
