#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "onnxmap/byte_source.hpp"
#include "onnxmap/bytes.hpp"
#include "onnxmap/detail/api.hpp"
#include "onnxmap/result.hpp"
#include "remote/reply.hpp"

// What is wanted of a server, and whether a reply is that. Errors have a reason alone.
namespace onnxmap::remote {

/// Tells one content of a URL from another.
struct Version {
  std::uint64_t size = 0;
  std::string validator{};
};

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
  virtual bool has_all() const = 0;
};

/// The start of a file, which also tells its version.
class ONNXMAP_API OpeningReceiver final : public Receiver {
 public:
  explicit OpeningReceiver(std::size_t most) noexcept : most_(most) {}

  std::string range() const override;
  Result<bool> begin(const Reply& reply) override;
  Result<void> take(Bytes part) override;
  bool has_all() const override { return bytes.size() == expected_; }

  Version version;
  std::vector<std::byte> bytes;

 private:
  std::size_t most_;
  std::size_t expected_ = 0;
  bool is_html_ = false;
};

/// A range, not empty, of a version that is known.
class ONNXMAP_API RangeReceiver final : public Receiver {
 public:
  RangeReceiver(const Version& version, ReadRequest request) noexcept
      : version_(&version), request_(request) {}

  std::string range() const override;
  Result<bool> begin(const Reply& reply) override;
  Result<void> take(Bytes part) override;
  bool has_all() const override { return filled_ == request_.into.size(); }

 private:
  const Version* version_;
  ReadRequest request_;
  std::size_t filled_ = 0;
};

/// A whole file, in order. After a lost connection it passes over what it has already handed on.
class ONNXMAP_API WholeReceiver final : public Receiver {
 public:
  explicit WholeReceiver(const std::function<Result<void>(Bytes)>& sink) noexcept : sink_(&sink) {}

  std::string range() const override { return {}; }
  Result<bool> begin(const Reply& reply) override;
  Result<void> take(Bytes part) override;
  bool has_all() const override { return received_ == size_.value_or(handed_on_); }

  bool sink_failed = false;

 private:
  const std::function<Result<void>(Bytes)>* sink_;
  std::optional<std::uint64_t> size_;
  std::string validator_;
  std::uint64_t received_ = 0;
  std::uint64_t handed_on_ = 0;
};

}  // namespace onnxmap::remote
