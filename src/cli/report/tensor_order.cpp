#include "report/tensor_order.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <optional>

namespace onnxmap::report {

namespace {

using Rank = std::optional<double>;

/// The highest rank comes first.
struct StatisticOrder {
  std::string_view key;
  Rank (*rank)(const Statistics& found);
};

constexpr std::array<StatisticOrder, 7> statistic_orders{{
    {"min", [](const Statistics& found) { return found.min ? Rank(-*found.min) : Rank(); }},
    {"max", [](const Statistics& found) { return found.max; }},
    {"mean", [](const Statistics& found) { return found.mean; }},
    {"std", [](const Statistics& found) { return found.std; }},
    {"zeros", [](const Statistics& found) { return Rank(static_cast<double>(found.zeros)); }},
    {"nan", [](const Statistics& found) { return Rank(static_cast<double>(found.nan)); }},
    {"inf", [](const Statistics& found) { return Rank(static_cast<double>(found.inf)); }},
}};

}  // namespace

std::vector<std::string> sort_keys() {
  std::vector<std::string> keys{"size", "name"};
  for (const StatisticOrder& order : statistic_orders) keys.emplace_back(order.key);
  return keys;
}

bool is_a_statistic(std::string_view sort_key) {
  return std::ranges::count(statistic_orders, sort_key, &StatisticOrder::key) != 0;
}

void sort_rows(std::span<TensorRow> rows, std::string_view sort_key) {
  if (!std::ranges::is_sorted(rows, {}, &TensorRow::message_offset)) {
    std::ranges::sort(rows, {}, &TensorRow::message_offset);
  }
  if (sort_key == "name") std::ranges::stable_sort(rows, {}, &TensorRow::name);
  if (sort_key == "size") std::ranges::stable_sort(rows, std::greater(), &TensorRow::bytes);
  for (const StatisticOrder& order : statistic_orders) {
    if (order.key != sort_key) continue;
    std::ranges::stable_sort(rows, std::greater(), [&](const TensorRow& row) {
      return row.statistics ? order.rank(*row.statistics) : Rank();
    });
  }
}

}  // namespace onnxmap::report
