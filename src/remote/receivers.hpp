#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "onnxmap/byte_source.hpp"
#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/result.hpp"
#include "remote/reply.hpp"
#include "remote/versions/remote_file.hpp"

// What is wanted of a server, and whether a reply is that. Errors have a reason alone.
namespace onnxmap::remote {

/// Tells one content of a URL from another.
struct Version {
  std::optional<std::uint64_t> size{};
  std::string validator{};
  bool is_strong = false;
};

/// Fails with `changed` if the server shows another version.
Result<void> require_version(const Version& expected, const Version& found);

/// Takes the reply to one request. It begins anew each time that the request is repeated.
class ONNXMAP_API Receiver {
 public:
  Receiver() = default;
  Receiver(const Receiver&) = delete;
  Receiver& operator=(const Receiver&) = delete;
  virtual ~Receiver() = default;

  /// The first and last byte to ask for, as `0-99`. Empty for the whole file.
  virtual std::string range() const = 0;
  /// For a status of 200, 206 or 416. Gives whether it wants the body.
  virtual Result<bool> begin(const Reply& reply) = 0;
  virtual Result<void> take(Bytes part) = 0;
  /// Of this reply.
  virtual bool has_all() const = 0;
  /// After a whole reply, which may hold only the start of a range. False if nothing is left.
  virtual bool go_on_to_the_rest() { return false; }
};

/// The start of a file, which also tells its version. Without ranges, the version alone.
class ONNXMAP_API OpeningReceiver final : public Receiver {
 public:
  explicit OpeningReceiver(std::size_t most) noexcept : most_(most) {}

  std::string range() const override;
  Result<bool> begin(const Reply& reply) override;
  Result<void> take(Bytes part) override;
  bool has_all() const override { return bytes.size() == expected_; }

  Version version;
  std::optional<std::chrono::seconds> age;
  bool gives_ranges = false;
  std::vector<std::byte> bytes;

 private:
  std::size_t most_;
  std::size_t expected_ = 0;
  bool is_html_ = false;
};

/// A range, not empty, of a version whose size is known.
class ONNXMAP_API RangeReceiver final : public Receiver {
 public:
  RangeReceiver(const Version& version, ReadRequest request) noexcept
      : version_(&version), wanted_(request) {}

  std::string range() const override;
  Result<bool> begin(const Reply& reply) override;
  Result<void> take(Bytes part) override;
  bool has_all() const override { return taken_ == sent_; }
  bool go_on_to_the_rest() override;

 private:
  const Version* version_;
  ReadRequest wanted_;
  // Of this reply.
  std::size_t sent_ = 0;
  std::size_t taken_ = 0;
};

/// A whole file, in order. After a lost connection it passes over what it has already handed on, if
/// the version is sure to be the same.
class ONNXMAP_API WholeReceiver final : public Receiver {
 public:
  /// For a sink that cannot start again.
  explicit WholeReceiver(const Sink& sink) noexcept : sink_(&sink) {}
  /// For one that can. The reply must be of that version, if it is strong.
  WholeReceiver(const Sink& sink, Version version) noexcept
      : sink_(&sink), version_(std::move(version)), can_start_again_(true) {}

  std::string range() const override { return {}; }
  Result<bool> begin(const Reply& reply) override;
  Result<void> take(Bytes part) override;
  bool has_all() const override { return received_ == version_.size.value_or(handed_on_); }
  std::uint64_t size() const noexcept { return handed_on_; }

  bool sink_failed = false;

 private:
  const Sink* sink_;
  Version version_;
  bool can_start_again_ = false;
  std::uint64_t received_ = 0;
  std::uint64_t handed_on_ = 0;
};

}  // namespace onnxmap::remote
