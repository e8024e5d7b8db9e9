#include "callbacks.hpp"

#include <algorithm>
#include <memory>

#include "onnxmap/escape.hpp"
#include "support.hpp"

namespace onnxmap::python {

namespace {

ErrorCode code_named(std::string_view name) noexcept {
  for (int number = 1; number < 256; ++number) {
    if (name_of(ErrorCode{number}) == name) return ErrorCode{number};
  }
  return ErrorCode::io_error;
}

Error error_from(nb::handle exception) {
  const nb::object cause = nb::module_::import_("onnxmap._errors").attr("as_cause")(exception);
  return {code_named(text_of(nb::object(cause[0]))), escape(text_of(nb::object(cause[1])))};
}

bool was_signalled() {
  return !call_back([] {
    LibraryCall::handle_signals();
    return Result<void>();
  });
}

}  // namespace

thread_local LibraryCall::Raised* LibraryCall::innermost_ = nullptr;

std::vector<LibraryCall::Raised*>& LibraryCall::under_way() {
  static auto& calls = *new std::vector<Raised*>();
  return calls;
}

LibraryCall::LibraryCall() : outer_(innermost_), by_signals_(was_signalled) {
  auto raised = std::make_unique<Raised>();
  under_way().push_back(raised.get());
  innermost_ = raised_ = raised.release();
}

LibraryCall::~LibraryCall() {
  innermost_ = outer_;
  std::erase(under_way(), raised_);
  delete raised_;
}

void LibraryCall::pass_on(const Error* failure) const {
  if (raised_->interruption) raise_object(raised_->interruption);
  if (failure == nullptr) return;
  for (const auto& [reason, cause] : raised_->causes) {
    if (failure->reason().find(reason) == std::string::npos) continue;
    const nb::object exception = exception_for(*failure);
    exception.attr("__cause__") = cause;
    raise_object(exception);
  }
}

Error LibraryCall::keep(const nb::python_error& raised) {
  const nb::object exception = nb::borrow(raised.value());
  if (innermost_ != nullptr && !raised.matches(PyExc_Exception)) {
    innermost_->interruption = exception;
    return {ErrorCode::cancelled, "it was interrupted"};
  }
  Error error(ErrorCode::io_error, "an exception was raised");
  try {
    error = error_from(exception);
  } catch (const nb::python_error&) {  // NOLINT(bugprone-empty-catch): its `__str__` raised too.
  }
  // One of the library's own threads may be working for any of the calls.
  for (Raised* const call : under_way()) {
    if (innermost_ == nullptr || call == innermost_) {
      call->causes.emplace_back(error.reason(), exception);
    }
  }
  return error;
}

void LibraryCall::handle_signals() {
  if (PyErr_CheckSignals() == 0) return;
  nb::python_error raised;
  if (innermost_ != nullptr) innermost_->interruption = nb::borrow(raised.value());
  raised.restore();
  throw nb::python_error();
}

bool LibraryCall::is_interrupted() {
  const auto has_interruption = [](const Raised* call) { return call->interruption.is_valid(); };
  if (innermost_ != nullptr) return has_interruption(innermost_);
  // After a mere failure, a call waits for the reads that are under way.
  return !io::Interruption::check() && std::ranges::any_of(under_way(), has_interruption);
}

bool LibraryCall::is_on_a_helper() noexcept {
  return innermost_ == nullptr && io::Interruption::is_possible();
}

}  // namespace onnxmap::python
