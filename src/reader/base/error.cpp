#include "onnxmap/error.hpp"

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "base/secrets.hpp"
#include "base/text.hpp"
#include "onnxmap/result.hpp"

namespace onnxmap {

namespace {

std::string one_line(const std::string& reason, const ErrorSite& site) {
  std::string place = site.field_path;
  if (site.offset) place += detail::concat(place.empty() ? "" : ", ", "byte ", *site.offset);
  std::string line = site.file.empty() ? reason : detail::concat(escape(site.file), ": ", reason);
  if (!place.empty()) line += detail::concat(" (at ", place, ")");
  return line;
}

}  // namespace

struct Error::Details {
  ErrorCode code;
  std::string message;
  std::string reason;
  ErrorSite site;
};

Error::Error(ErrorCode code, std::string reason, ErrorSite site) {
  site.file = detail::fit_to_show(site.file);
  std::string message = one_line(reason, site);
  details_ = std::make_shared<const Details>(
      Details{code, std::move(message), std::move(reason), std::move(site)});
}

Error::Error(const Error& other) noexcept = default;
Error& Error::operator=(const Error& other) noexcept = default;
Error::~Error() = default;

ErrorCode Error::code() const noexcept { return details_->code; }
const std::string& Error::message() const noexcept { return details_->message; }
const std::string& Error::reason() const noexcept { return details_->reason; }
const std::string& Error::file() const noexcept { return details_->site.file; }
const std::string& Error::field_path() const noexcept { return details_->site.field_path; }
std::optional<std::uint64_t> Error::offset() const noexcept { return details_->site.offset; }

std::string_view name_of(ErrorCode code) noexcept {
  switch (code) {
    case ErrorCode::invalid_argument: return "invalid_argument";
    case ErrorCode::unsupported: return "unsupported";
    case ErrorCode::limit_exceeded: return "limit_exceeded";
    case ErrorCode::out_of_memory: return "out_of_memory";
    case ErrorCode::cancelled: return "cancelled";
    case ErrorCode::not_found: return "not_found";
    case ErrorCode::permission_denied: return "permission_denied";
    case ErrorCode::not_a_regular_file: return "not_a_regular_file";
    case ErrorCode::io_error: return "io_error";
    case ErrorCode::changed: return "changed";
    case ErrorCode::empty_file: return "empty_file";
    case ErrorCode::lfs_pointer: return "lfs_pointer";
    case ErrorCode::truncated: return "truncated";
    case ErrorCode::zero_padded: return "zero_padded";
    case ErrorCode::wrong_format: return "wrong_format";
    case ErrorCode::no_graph: return "no_graph";
    case ErrorCode::malformed: return "malformed";
    case ErrorCode::unknown_data_type: return "unknown_data_type";
    case ErrorCode::type_mismatch: return "type_mismatch";
    case ErrorCode::bad_shape: return "bad_shape";
    case ErrorCode::size_mismatch: return "size_mismatch";
    case ErrorCode::not_in_place: return "not_in_place";
    case ErrorCode::misaligned: return "misaligned";
    case ErrorCode::bad_segment: return "bad_segment";
    case ErrorCode::bad_sparse_index: return "bad_sparse_index";
    case ErrorCode::streamed: return "streamed";
    case ErrorCode::bad_external_data: return "bad_external_data";
    case ErrorCode::forbidden_location: return "forbidden_location";
    case ErrorCode::unknown_name: return "unknown_name";
    case ErrorCode::bad_graph: return "bad_graph";
  }
  return "";
}

void detail::abort_on_wrong_side(const Error* error) noexcept {
  if (error != nullptr) {
    (void)std::fprintf(stderr, "onnxmap: took the value of a failed Result: %s\n",
                       error->message().c_str());
  } else {
    (void)std::fputs("onnxmap: took the error of a successful Result\n", stderr);
  }
  std::abort();
}

}  // namespace onnxmap
