#include "source.hpp"

#include <nanobind/stl/optional.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "base/error_kinds.hpp"
#include "base/try.hpp"
#include "buffer.hpp"
#include "io/known_file.hpp"

namespace onnxmap::python {

namespace {

/// The library may let go of it on any thread.
Memory share_with_library(nb::handle buffer) {
  const std::shared_ptr<Pinned> pinned(new Pinned(buffer, Pinned::Access::read), [](Pinned* held) {
    const nb::gil_scoped_acquire acquired;
    delete held;
  });
  return {pinned->bytes(), pinned};
}

nb::object location_text(std::string_view location) {
  return checked(PyUnicode_DecodeUTF8(location.data(), std::ssize(location), "surrogateescape"));
}

/// Python gives its own buffers, which are copied: a view of the library's memory could outlive
/// the call, in a traceback or another thread. Long ranges are cut, to bound those buffers.
std::vector<ReadRequest> cut_short(std::span<const ReadRequest> requests) {
  constexpr std::size_t longest = std::size_t{16} << 20U;
  std::vector<ReadRequest> parts;
  for (const auto& [offset, into] : requests) {
    for (std::size_t at = 0; at < into.size(); at += longest) {
      parts.push_back({offset + at, into.subspan(at, std::min(longest, into.size() - at))});
    }
  }
  return parts;
}

Result<std::uint64_t> read_from(const Callbacks::Borrowed& source,
                                std::span<const ReadRequest> requests) {
  const std::vector<ReadRequest> parts = cut_short(requests);
  return call_back([&]() -> Result<std::uint64_t> {
    nb::list ranges;
    for (const auto& [offset, into] : parts) ranges.append(nb::make_tuple(offset, into.size()));
    std::uint64_t total = 0;
    std::size_t given = 0;
    const nb::object buffers = source.get().attr("read")(ranges);
    for (const nb::handle buffer : buffers) {
      const Pinned content(buffer, Pinned::Access::read);
      if (given == parts.size() || content.bytes().size() > parts[given].into.size()) {
        return Error(ErrorCode::io_error, "the source gave more than was asked for");
      }
      std::ranges::copy(content.bytes(), parts[given++].into.begin());
      total += content.bytes().size();
    }
    return total;
  });
}

Result<std::string> identity_of(const Callbacks::Borrowed& source) {
  return call_back([&]() -> Result<std::string> {
    return std::string(text_of(source.get().attr("identity")()));
  });
}

/// `Wrapper` is one of the two classes below.
template <class Wrapper, class Base>
Result<std::shared_ptr<Base>> data_file_of(const Callbacks::Borrowed& source,
                                           std::string_view location) {
  return call_back([&]() -> Result<std::shared_ptr<Base>> {
    const nb::object file = source.get().attr("open_data_file")(location_text(location));
    return std::shared_ptr<Base>(std::make_shared<Wrapper>(file, source.with(file)));
  });
}

class PythonSource final : public ByteSource {
 public:
  PythonSource(nb::handle source, Callbacks::Borrowed borrowed)
      : source_(std::move(borrowed)),
        size_(nb::cast<std::uint64_t>(source.attr("size"))),
        name_(text_of(nb::object(source.attr("name")))),
        thread_safe_(nb::cast<bool>(source.attr("thread_safe"))),
        distant_(nb::cast<bool>(source.attr("distant"))),
        has_identity_(nb::cast<bool>(source.attr("has_identity"))),
        takes_advice_(nb::cast<bool>(source.attr("takes_advice"))) {}

  std::uint64_t size() const override { return size_; }
  std::string name() const override { return name_; }
  bool is_thread_safe() const override { return thread_safe_; }
  bool is_distant() const override { return distant_; }

  Result<std::uint64_t> read(std::span<const ReadRequest> requests) override {
    return read_from(source_, requests);
  }

  std::string identity() const override {
    if (!has_identity_) return {};
    const Result<std::string> found = identity_of(source_);
    if (!found) throw std::runtime_error(found.error().reason());
    return *found;
  }

  void will_read(std::uint64_t offset, std::uint64_t length) override {
    if (!takes_advice_) return;
    (void)call_back([&] {
      source_.get().attr("will_read")(offset, length);
      return Result<void>();
    });
  }

  Result<std::shared_ptr<ByteSource>> open_data_file(std::string_view location) override {
    return data_file_of<PythonSource, ByteSource>(source_, location);
  }

 private:
  Callbacks::Borrowed source_;
  std::uint64_t size_;
  std::string name_;
  bool thread_safe_;
  bool distant_;
  bool has_identity_;
  bool takes_advice_;
};

std::optional<std::chrono::duration<double>> age_of(nb::handle file) {
  const nb::object seconds = file.attr("age");
  if (seconds.is_none()) return std::nullopt;
  return std::chrono::duration<double>(nb::cast<double>(seconds));
}

class PythonStoredFile final : public remote::RemoteFile {
 public:
  PythonStoredFile(nb::handle file, Callbacks::Borrowed borrowed)
      : file_(std::move(borrowed)),
        facts_{.name = std::string(text_of(nb::object(file.attr("name")))),
               .identity = std::string(text_of(nb::object(file.attr("first_identity")))),
               .size = nb::cast<std::optional<std::uint64_t>>(file.attr("size")),
               .age = age_of(file),
               .has_version = nb::cast<bool>(file.attr("has_version")),
               .gives_ranges = nb::cast<bool>(file.attr("gives_ranges")),
               .is_thread_safe = nb::cast<bool>(file.attr("thread_safe")),
               .is_distant = nb::cast<bool>(file.attr("distant"))} {}

  const Facts& facts() const noexcept override { return facts_; }

  Result<void> require_same_version() override {
    ONNXMAP_TRY_SET(const std::string identity, identity_of(file_));
    return identity == facts_.identity ? Result<void>()
                                       : detail::changed_since_opening("the stored file");
  }

  Result<std::uint64_t> read(std::span<const ReadRequest> requests) override {
    return of_the_same_version(read_from(file_, requests));
  }

  Result<std::uint64_t> download(const remote::Sink& sink) override {
    return of_the_same_version(call_back([&]() -> Result<std::uint64_t> {
      std::uint64_t size = 0;
      const nb::object pieces = file_.get().attr("download")();
      for (const nb::handle piece : pieces) {
        const Pinned content(piece, Pinned::Access::read);
        const nb::gil_scoped_release released;
        ONNXMAP_TRY(sink(size, content.bytes()));
        size += content.bytes().size();
      }
      return size;
    }));
  }

  Result<std::shared_ptr<RemoteFile>> open_data_file(std::string_view location) override {
    return data_file_of<PythonStoredFile, RemoteFile>(file_, location);
  }

 private:
  /// A change explains a failure better than the failure does.
  Result<std::uint64_t> of_the_same_version(Result<std::uint64_t> outcome) {
    if (facts_.has_version) ONNXMAP_TRY(require_same_version());
    return outcome;
  }

  Callbacks::Borrowed file_;
  Facts facts_;
};

}  // namespace

Callbacks::Borrowed::Borrowed(const std::shared_ptr<Objects>& owner, nb::handle object)
    : owner_(owner), object_(object) {
  owner->push_back(nb::borrow(object));
}

std::shared_ptr<Callbacks::Objects> Callbacks::Borrowed::owner() const {
  if (std::shared_ptr<Objects> alive = owner_.lock()) return alive;
  PyErr_SetString(PyExc_ValueError, "the model is closed");
  throw nb::python_error();
}

nb::object Callbacks::Borrowed::get() const {
  const std::shared_ptr<Objects> alive = owner();
  return nb::borrow(object_);
}

Callbacks::Borrowed Callbacks::Borrowed::with(nb::handle object) const { return {owner(), object}; }

int Callbacks::traverse(visitproc visit, void* arg) const noexcept {
  for (const nb::object& object : *objects_) Py_VISIT(object.ptr());
  return 0;
}

std::shared_ptr<ByteSource> source_from(nb::handle checked_source, Callbacks& owner) {
  return std::make_shared<PythonSource>(checked_source, owner.add(checked_source));
}

std::shared_ptr<remote::RemoteFile> remote_file_from(nb::handle checked_file, Callbacks& owner) {
  return std::make_shared<PythonStoredFile>(checked_file, owner.add(checked_file));
}

Resolver resolver_from(nb::handle function, Callbacks& owner) {
  return [held = owner.add(function)](std::string_view location) {
    return call_back([&]() -> Result<Memory> {
      const nb::object file = held.get()(location_text(location));
      if (file.is_none()) return Error(ErrorCode::not_found, "the resolver has no such file");
      return share_with_library(file);
    });
  };
}

std::function<Result<std::size_t>(std::span<std::byte>)> reader_from(nb::handle read) {
  return [read](std::span<std::byte> into) {
    return call_back([&]() -> Result<std::size_t> {
      const nb::object part = read(into.size());
      if (part.is_none()) return Error(ErrorCode::io_error, "the file must be in blocking mode");
      const Pinned content(part, Pinned::Access::read);
      if (content.bytes().size() > into.size()) {
        return Error(ErrorCode::io_error, "the file gave more than was asked for");
      }
      std::ranges::copy(content.bytes(), into.begin());
      return content.bytes().size();
    });
  };
}

}  // namespace onnxmap::python
