#include <jitcode/tools/bench/reports.hpp>

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <jitcode/tools/xml.hpp>

namespace jitcode::bench {
namespace {

using Row = Results::Row;

std::string format_seconds(double seconds) {
  for (const std::string_view unit : {"s", "ms", "us"}) {
    if (seconds >= 1) return fmt::format("{:.2f} {}", seconds, unit);
    seconds *= 1000;
  }
  return fmt::format("{:.1f} ns", seconds);
}

std::size_t widest_name(const Results& results) {
  std::size_t width = std::string_view("engine").size();
  for (const Row& row : results.rows) width = std::max(width, row.name.size());
  return width;
}

}  // namespace

std::string as_table(const Results& results) {
  const bool has_misses = results.rows.front().timing.branch_misses.has_value();
  const std::size_t width = widest_name(results);
  std::string text =
      printable(fmt::format("{}: {}, in {} ops", results.title, results.result, results.ops)) +
      fmt::format("\n\n{:{}}{:>12}{:>8}{:>13}{:>8}{:>8}{}\n", "engine", width, "best", "ns/op",
                  "dispatches", "spread", "speed", has_misses ? "  branch misses" : "");
  for (const Row& row : results.rows) {
    text += fmt::format("{:{}}{:>12}{:>8.2f}{:>13}{:>7.0f}%{:>7.2f}x", row.name, width,
                        format_seconds(row.timing.best()), results.nanoseconds_per_op(row),
                        row.dispatches, 100 * row.timing.spread(), results.ratio(row));
    text += has_misses ? fmt::format("{:>15.0f}\n", row.timing.branch_misses.value_or(0)) : "\n";
  }
  return text;
}

std::string as_json(const Results& results) {
  using Json = nlohmann::ordered_json;
  Json engines = Json::array();
  for (const Row& row : results.rows) {
    const std::optional<double>& misses = row.timing.branch_misses;
    engines.push_back({{"name", row.name},
                       {"seconds", row.timing.best()},
                       {"ns_per_op", results.nanoseconds_per_op(row)},
                       {"dispatches", row.dispatches},
                       {"spread", row.timing.spread()},
                       {"speed", results.ratio(row)},
                       {"branch_misses", misses ? Json(*misses) : Json()},
                       {"rounds", row.timing.seconds}});
  }
  const Json all = {{"call", results.title},
                    {"result", results.result},
                    {"ops", results.ops},
                    {"engines", engines}};
  return all.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

// A bar for each best time, and a whisker up to the worst.
std::string as_svg(const Results& results) {
  constexpr std::size_t kTop = 56;
  constexpr std::size_t kPitch = 24;
  constexpr double kLongestBar = 440;
  const std::size_t left = 24 + (8 * widest_name(results));
  double slowest = 0;
  for (const Row& row : results.rows) slowest = std::max(slowest, row.timing.seconds.back());

  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" font-family="sans-serif" font-size="13">
<rect width="100%" height="100%" fill="white"/>
<text x="12" y="22" font-weight="bold">{}</text>
<text x="12" y="40" fill="#555">CPU time for each op of the source: the best round, and a line to the worst</text>
)",
      left + 600, kTop + (kPitch * results.rows.size()) + 8, as_xml_text(results.title));
  std::size_t top = kTop;
  for (const Row& row : results.rows) {
    svg += fmt::format(
        R"svg(<g transform="translate({},{})"><text x="-8" y="13" text-anchor="end">{}</text>
<path d="M0 9H{:.1f}" stroke="#555"/><rect width="{:.1f}" height="18" fill="#3b74b0"/>
<text x="{:.1f}" y="13">{:.2f} ns, {:.2f}x</text></g>
)svg",
        left, std::exchange(top, top + kPitch), as_xml_text(row.name),
        kLongestBar * row.timing.seconds.back() / slowest,
        kLongestBar * row.timing.best() / slowest,
        (kLongestBar * row.timing.seconds.back() / slowest) + 8, results.nanoseconds_per_op(row),
        results.ratio(row));
  }
  return svg + "</svg>\n";
}

}  // namespace jitcode::bench
