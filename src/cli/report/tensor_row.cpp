#include "report/tensor_row.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <variant>

namespace onnxmap::report {

namespace {

/// The nearest double, and what that lacks of a 64-bit integer.
using Rank = std::optional<std::pair<double, std::int64_t>>;

Rank rank_of(std::optional<double> nearest, const std::optional<Integer>& integer = {}) {
  if (!nearest) return {};
  if (!integer) return std::pair(*nearest, 0);
  // Both wrap around at 2^64, which their small difference survives.
  const auto size = static_cast<std::uint64_t>(std::fmod(std::abs(*nearest), 0x1p64));
  const auto bits =
      std::visit([](auto each) { return static_cast<std::uint64_t>(each); }, *integer);
  return std::pair(*nearest, static_cast<std::int64_t>(*nearest < 0 ? bits + size : bits - size));
}

Rank reversed(const Rank& rank) { return rank ? Rank({-rank->first, -rank->second}) : Rank(); }

/// The highest rank comes first.
struct StatisticOrder {
  std::string_view key;
  Rank (*rank)(const Statistics& found);
};

constexpr std::array<StatisticOrder, 7> statistic_orders{{
    {"min",
     [](const Statistics& found) { return reversed(rank_of(found.min, found.integer_min)); }},
    {"max", [](const Statistics& found) { return rank_of(found.max, found.integer_max); }},
    {"mean", [](const Statistics& found) { return rank_of(found.mean); }},
    {"std", [](const Statistics& found) { return rank_of(found.std); }},
    {"zeros", [](const Statistics& found) { return rank_of(static_cast<double>(found.zeros)); }},
    {"nan", [](const Statistics& found) { return rank_of(static_cast<double>(found.nan)); }},
    {"inf", [](const Statistics& found) { return rank_of(static_cast<double>(found.inf)); }},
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
