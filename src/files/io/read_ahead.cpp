#include "io/read_ahead.hpp"

#include <algorithm>

#include "base/try.hpp"

namespace onnxmap::io {

namespace {

constexpr std::uint64_t most_bytes_ahead = std::uint64_t{32} << 20U;
constexpr std::size_t most_stretches_ahead = 256;

}  // namespace

void ReadAhead::announce(std::uint64_t offset, std::uint64_t length) {
  const std::unique_lock turn(busy_, std::try_to_lock);
  if (!turn) return;
  if (!announced_.empty() && announced_.back().end == offset) {
    announced_.back().end += length;
    return;
  }
  if (announced_.size() == 2 * most_stretches_ahead) announced_.pop_front();
  announced_.push_back({offset, offset + length});
}

Result<void> ReadAhead::read(ReadRequest request, const Fetch& fetch) {
  const std::unique_lock turn(busy_, std::try_to_lock);
  if (!turn) return fetch({&request, 1});
  request = take_held(request);
  if (!request.into.empty()) ONNXMAP_TRY(read_with_the_next(request, fetch));
  if (held_.empty() && announced_.empty()) buffer_ = std::vector<std::byte>();
  return {};
}

ReadRequest ReadAhead::take_held(ReadRequest request) {
  const auto has_its_start = [&](const ReadRequest& piece) {
    return piece.offset <= request.offset && request.offset - piece.offset < piece.into.size();
  };
  while (!request.into.empty()) {
    const auto piece = std::ranges::find_if(held_, has_its_start);
    if (piece == held_.end()) break;
    const auto rest = piece->into.subspan(static_cast<std::size_t>(request.offset - piece->offset));
    const std::size_t count = std::min(rest.size(), request.into.size());
    std::copy_n(rest.data(), count, request.into.data());
    request = {request.offset + count, request.into.subspan(count)};
    if (count == rest.size()) held_.erase(piece);
  }
  return request;
}

Result<void> ReadAhead::read_with_the_next(const ReadRequest& request, const Fetch& fetch) {
  const auto first = std::ranges::find_if(announced_, [&](const Stretch& stretch) {
    return stretch.begin <= request.offset && request.offset < stretch.end;
  });
  if (first == announced_.end()) return fetch({&request, 1});
  announced_.erase(announced_.begin(), first);
  announced_.front().begin = std::min(announced_.front().end, request.offset + request.into.size());

  std::vector<Stretch> taken;
  std::uint64_t total = 0;
  while (!announced_.empty() && total < most_bytes_ahead && taken.size() < most_stretches_ahead) {
    Stretch& next = announced_.front();
    const std::uint64_t length = std::min(next.end - next.begin, most_bytes_ahead - total);
    if (length != 0) taken.push_back({next.begin, next.begin + length});
    total += length;
    next.begin += length;
    if (next.begin == next.end) announced_.pop_front();
  }

  held_.clear();
  buffer_.resize(static_cast<std::size_t>(total));
  std::vector<ReadRequest> batch{request};
  std::span<std::byte> room = buffer_;
  for (const auto& [begin, end] : taken) {
    batch.push_back({begin, room.first(static_cast<std::size_t>(end - begin))});
    room = room.subspan(batch.back().into.size());
  }
  ONNXMAP_TRY(fetch(batch));
  held_.assign(batch.begin() + 1, batch.end());
  return {};
}

}  // namespace onnxmap::io
