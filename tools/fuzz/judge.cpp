#include <jitcode/tools/fuzz/judge.hpp>

#include <cstdio>
#include <type_traits>

#include <jitcode/tools/fuzz/generator.hpp>

namespace jitcode::fuzz {
namespace {

// The first byte of a request.
constexpr char kExamine = 'e';
constexpr char kRead = 'r';
constexpr char kBatch = 'b';

// Both ends are the same program, so a plain value can travel as its bytes.
template <class Plain>
std::string bytes_of(const Plain& value) {
  static_assert(std::is_trivially_copyable_v<Plain>);
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class Plain>
Plain from_bytes(std::string_view bytes) {
  Plain value;
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

std::string join(const std::string& first, const std::string& second) {
  return bytes_of(first.size()) + first + second;
}

std::pair<std::string, std::string> split(std::string_view both) {
  const auto size = from_bytes<std::size_t>(both);
  both.remove_prefix(sizeof size);
  return {std::string(both.substr(0, size)), std::string(both.substr(size))};
}

}  // namespace

Judge::Judge(const ExamOptions& options)
    : options_(options),
      examiner_(options),
      worker_([this](const std::string& request) { return serve(request); }) {}

std::optional<Finding> Judge::examine(const std::string& name, const std::string& text) {
  worker_.send(kExamine + join(name, text));
  const Worker::Reply reply = worker_.receive();
  if (reply.has_died) return {{std::string(kEnginesDisagree), "jitcode " + reply.text + '\n'}};
  if (reply.text.empty()) return std::nullopt;
  auto [cause, report] = split(reply.text);
  // A faulty engine may have damaged the process, which must not show in the next module.
  if (cause == kEnginesDisagree) worker_.stop();
  return {{std::move(cause), std::move(report)}};
}

Readings Judge::read(const std::string& text) {
  worker_.send(kRead + text);
  const Worker::Reply reply = worker_.receive();
  return Readings(reply.has_died ? "" : reply.text);
}

void Judge::start(const Batch& batch) { worker_.send(kBatch + bytes_of(batch)); }

std::optional<BatchResult> Judge::finish() {
  const Worker::Reply reply = worker_.receive();
  if (reply.has_died) return std::nullopt;
  const auto result = from_bytes<BatchResult>(reply.text);
  if (result.tally.engines.differed > 0) worker_.stop();
  return result;
}

std::string Judge::serve(std::string_view request) {
  if (std::exchange(options_.is_quiet, false)) std::ignore = std::freopen("/dev/null", "w", stderr);
  Worker::allow(options_.time_allowed);
  const std::string_view rest = request.substr(1);
  if (request[0] == kBatch) return serve_batch(from_bytes<Batch>(rest));
  if (request[0] == kRead) return take_readings(std::string(rest), options_.limits);
  auto [name, text] = split(rest);
  Tally unwanted;
  const std::optional<Finding> finding =
      examiner_.examine(name, std::move(text), all_settings(), unwanted);
  return finding ? join(finding->cause, finding->report) : "";
}

std::string Judge::serve_batch(const Batch& batch) {
  BatchResult result;
  for (std::uint64_t index = 0; index < batch.count; ++index) {
    Worker::allow(options_.time_allowed);
    const std::uint64_t number = batch.number(index);
    result.has_finding[index] = examiner_
                                    .examine("fuzz.jit", generate_program(batch.seed, number),
                                             settings_for_turn(number), result.tally)
                                    .has_value();
  }
  return bytes_of(result);
}

}  // namespace jitcode::fuzz
