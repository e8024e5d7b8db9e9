#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "onnxmap/byte_source.hpp"
#include "onnxmap/options.hpp"
#include "remote/versions/remote_file.hpp"
#include "support.hpp"

// The caller's Python objects, as the library can call them from any thread.
namespace onnxmap::python {

/// Owns the objects that one document calls, where the collector can see them. The library only
/// borrows them, since it may outlive them to keep an array's memory. All of it needs the GIL.
class Callbacks {
 public:
  using Objects = std::vector<nb::object>;

  /// One of them. Any thread may copy or destroy it, without the GIL.
  class Borrowed {
   public:
    Borrowed(const std::shared_ptr<Objects>& owner, nb::handle object);
    /// Raises once its owner is gone.
    nb::object get() const;
    /// Gives the owner one more.
    Borrowed with(nb::handle object) const;

   private:
    std::shared_ptr<Objects> owner() const;

    std::weak_ptr<Objects> owner_;
    nb::handle object_;
  };

  Borrowed add(nb::handle object) { return {objects_, object}; }
  int traverse(visitproc visit, void* arg) const noexcept;

 private:
  std::shared_ptr<Objects> objects_ = std::make_shared<Objects>();
};

/// Takes the package's `CheckedSource`.
std::shared_ptr<ByteSource> source_from(nb::handle checked_source, Callbacks& owner);
/// Takes its `CheckedStoredFile`.
std::shared_ptr<remote::RemoteFile> remote_file_from(nb::handle checked_file, Callbacks& owner);
/// Takes a function from a location to a buffer.
Resolver resolver_from(nb::handle function, Callbacks& owner);
/// Takes a file object's `read`, which must outlive the result.
std::function<Result<std::size_t>(std::span<std::byte>)> reader_from(nb::handle read);

}  // namespace onnxmap::python
