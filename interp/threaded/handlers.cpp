#include <jitcode/interp/threaded/handlers.hpp>

#include <algorithm>
#include <optional>

namespace jitcode::threaded {
namespace {

// What is lost, in tenths of a dispatch.
constexpr std::uint32_t kDispatchCost = 10;
constexpr std::uint32_t kReloadCost = 5;
constexpr std::uint32_t kCheckCost = 1;

// The rows of a table that start with the forms that it has been given, shortcuts aside.
class Search {
 public:
  explicit Search(const HandlerTable& table) : table_(table), rows_(table.sequences) {}

  // Visits the rows that end with this form. Returns whether any go on.
  template <class Visit>
  bool extend(const Form& form, Visit visit) {
    const auto next_form = [&](const Sequence& row) { return row.forms()[size_].plain(); };
    rows_ = std::ranges::equal_range(rows_, form.plain(), {}, next_form);
    for (++size_; !rows_.empty() && rows_[0].forms().size() == size_; rows_ = rows_.subspan(1)) {
      const auto row = static_cast<std::size_t>(rows_.data() - table_.sequences.data());
      visit(Fusion{table_.handlers[row], rows_[0].forms()});
    }
    return !rows_.empty();
  }

 private:
  HandlerTable table_;
  std::span<const Sequence> rows_;
  std::size_t size_ = 0;
};

// Nothing if it takes a shortcut that is not open.
std::optional<std::uint32_t> cost_of(const Fusion& fusion, std::span<const Piece> pieces) {
  std::uint32_t cost = kDispatchCost;
  for (std::size_t at = 0; at < fusion.forms.size(); ++at) {
    const unsigned open = pieces[at].form.shortcuts;
    const unsigned taken = fusion.forms[at].shortcuts;
    if ((taken & ~open) != 0) return std::nullopt;
    if ((open & ~taken & kInAccumulators) != 0) cost += kReloadCost;
    if ((open & ~taken & ~unsigned{kInAccumulators}) != 0) cost += kCheckCost;
  }
  return cost;
}

}  // namespace

bool has_handler(const Form& plain) {
  bool is_found = false;
  Search(plain_handlers()).extend(plain, [&](const Fusion& /*fusion*/) { is_found = true; });
  return is_found;
}

std::vector<Fusion> fuse(std::span<const Piece> pieces, std::size_t longest) {
  std::vector<Fusion> fusions(pieces.size());
  std::vector<std::uint32_t> costs(pieces.size() + 1);
  for (std::size_t start = pieces.size(); start-- > 0;) {
    if (pieces[start].form.action == Action::slow) continue;
    costs[start] = kNone;
    const auto consider = [&](const Fusion& fusion) {
      const std::size_t end = start + fusion.forms.size();
      const std::uint32_t rest = pieces[end - 1].is_last ? 0 : costs[end];
      const std::optional<std::uint32_t> cost = cost_of(fusion, pieces.subspan(start));
      if (!cost || *cost + rest > costs[start]) return;
      costs[start] = *cost + rest;
      fusions[start] = fusion;
    };
    Search(plain_handlers()).extend(pieces[start].form, consider);
    Search search(trained_handlers());
    for (const Piece& piece : pieces.subspan(start, std::min(longest, pieces.size() - start))) {
      if (!search.extend(piece.form, consider) || piece.is_last) break;
    }
  }
  return fusions;
}

}  // namespace jitcode::threaded
