#include <jitcode/tools/fuzz/handler_list.hpp>

#include <absl/container/flat_hash_map.h>

namespace jitcode::fuzz {

std::size_t handler_count() {
  return threaded::plain_handlers().handlers.size() + threaded::trained_handlers().handlers.size();
}

const threaded::Sequence& sequence_of_handler(std::size_t number) {
  const std::span<const threaded::Sequence> plain = threaded::plain_handlers().sequences;
  return number < plain.size() ? plain[number]
                               : threaded::trained_handlers().sequences[number - plain.size()];
}

std::size_t number_of_handler(threaded::Handler handler) {
  static const auto kNumbers = [] {
    absl::flat_hash_map<Word, std::size_t> numbers;
    std::size_t number = 0;
    for (const threaded::HandlerTable& table :
         {threaded::plain_handlers(), threaded::trained_handlers()}) {
      for (const threaded::Handler known : table.handlers)
        numbers[std::bit_cast<Word>(known)] = number++;
    }
    return numbers;
  }();
  return kNumbers.at(std::bit_cast<Word>(handler));
}

}  // namespace jitcode::fuzz
