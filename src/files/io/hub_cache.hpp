#pragma once

#include <filesystem>
#include <optional>

// A Hugging Face cache. Each file of a snapshot is a link to `<repository>/blobs/<etag>`. From
// huggingface_hub 1.32 on, that may be a link in turn, to `<cache>/blobs/<2 hex>/<hash>` in a store
// that all repositories share.
namespace onnxmap::io {

/// A file that lies in the shared store, but belongs to one repository. Both paths are absolute,
/// with no link among their folders.
struct SharedBlob {
  std::filesystem::path in_repository;
  std::filesystem::path in_store;
};

/// Nothing unless the links from `path` pass through a repository's blob into its cache's store.
std::optional<SharedBlob> shared_blob_behind(std::filesystem::path path);

}  // namespace onnxmap::io
