// Between files and protobuf's own messages, a few megabytes at a time.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/sizes.hpp"
#include "base/try.hpp"
#include "buffer.hpp"
#include "document.hpp"
#include "progress.hpp"
#include "repack.hpp"
#include "schema/match.hpp"
#include "views/left_out.hpp"
#include "views/records.hpp"
#include "write/parsed_model.hpp"

namespace onnxmap::python {

namespace {

constexpr std::uint64_t largest_run = std::uint64_t{16} << 20U;

/// What to merge into an empty message, in order, to get this one. Each part is a field's name, an
/// offset and a length in the file, and a list:
///
/// - With no name, the range holds whole records.
/// - With a list, the range is a message in that field, and the list has its parts.
/// - With a name alone, the range is that field's bytes, which are too many for protobuf's parser.
nb::list parts_of(const detail::Extent& message) {
  nb::list parts;
  detail::Range run{};
  const auto end_run = [&] {
    if (run.length != 0)
      parts.append(nb::make_tuple(nb::none(), run.offset, run.length, nb::none()));
    run = {};
  };
  detail::Records records(message);
  for (wire::Record record; records.next(record);) {
    const detail::Range whole = detail::range_of(*message.source, record.bytes());
    if (run.length + whole.length > largest_run) end_run();
    const detail::FieldSpec* field =
        whole.length > largest_run ? schema::field_of(message.type, record) : nullptr;
    if (field != nullptr && field->value.type == FieldType::message) {
      const detail::Extent child = message.child(field->value.message, {record.body, record.value});
      parts.append(
          nb::make_tuple(text_object(field->name), whole.offset, whole.length, parts_of(child)));
    } else if (field != nullptr && field->name == "raw_data" &&
               whole.length > detail::largest_protobuf / 2) {
      const std::uint64_t length = detail::left_out(*message.source, record.payload())
                                       .value_or(detail::Range{0, record.value})
                                       .length;
      parts.append(nb::make_tuple(text_object(field->name), whole.offset + whole.length - length,
                                  length, nb::none()));
    } else {
      run = {run.length == 0 ? whole.offset : run.offset, run.length + whole.length};
    }
    message.source->note_place(record.begin);
  }
  end_run();
  return parts;
}

nb::list parts_of_model(nb::handle message) {
  const Held<Model> model = hold_model(message);
  const View root = model.view.view();
  return take(detail::unless_changed(
      root, [&] { return Result<nb::list>(parts_of(detail::Access::extent(root))); }));
}

/// It leaves no page of a mapping in the process.
nb::object bytes_from(const io::Content& content, detail::Range range,
                      const std::function<Error(const Error&)>& explain) {
  const std::size_t size = take(detail::size_to_hold(range.length));
  nb::object bytes = checked(PyBytes_FromStringAndSize(nullptr, static_cast<Py_ssize_t>(size)));
  auto* const start = reinterpret_cast<std::byte*>(PyBytes_AsString(bytes.ptr()));
  const Progress interruption = progress_to(Py_None);
  take(without_gil([&]() -> Result<void> {
    std::byte* next = start;
    const Result<void> read = content.visit(range.offset, range.length, [&](Bytes piece) {
      if (next != start) interruption(0, 1);
      std::memcpy(next, piece.data(), piece.size());
      next += piece.size();
      return Result<void>();
    });
    if (!read) return explain(read.error());
    if (content.is_in_memory()) {
      content.region().release(
          content.region().bytes().subspan(detail::held_size(range.offset), size));
    }
    return {};
  }));
  return bytes;
}

nb::object bytes_of_model(nb::handle message, std::uint64_t offset, std::uint64_t length) {
  const Held<Model> model = hold_model(message);
  const detail::OpenInput& input = detail::input_of(model.view);
  return bytes_from(input.content(), {offset, length}, [&](const Error& cause) {
    return Error(cause.code(), cause.reason(), {input.origin().given_path});
  });
}

/// The elements must need no decoding.
nb::object bytes_of_tensor(nb::handle message) {
  const auto tensor = hold_as<TensorView>(message);
  const detail::Place place = take(without_gil([&] { return detail::place_of(tensor.view); }));
  return bytes_from(detail::content_of(place), {place.offset, place.layout.size},
                    [&](const Error& cause) { return detail::read_error(tensor.view, cause); });
}

/// Shows `read` a range of the model's file, with no copy if that is in memory.
void show_range(nb::handle message, std::uint64_t offset, std::uint64_t length, nb::handle read) {
  const Held<Model> model = hold_model(message);
  const io::Content& content = detail::input_of(model.view).content();
  if (!content.can_lend()) {
    read(bytes_of_model(message, offset, length));
    return;
  }
  const io::Region& region = content.region();
  const Bytes range = region.bytes().subspan(detail::held_size(offset), detail::held_size(length));
  take(detail::unless_changed(model.view.view(), [&] {
    read(checked(new_memoryview(model.document.ptr(), range)));
    return Result<void>();
  }));
  region.release(range);
}

/// The content of a field that is one record, in a message that lies in memory.
nb::object payload_of(nb::handle message, std::uint32_t number) {
  const Held<> held = hold(message);
  detail::Records records(detail::Access::extent(held.view));
  for (wire::Record record; records.next(record);) {
    if (record.number == number && record.type == wire::WireType::delimited) {
      return checked(new_memoryview(held.document.ptr(), record.payload()));
    }
  }
  throw nb::value_error("the message has no such record");
}

nb::bytes bytes_object(Bytes bytes) { return nb::bytes(bytes.data(), bytes.size()); }

/// `held` has the members of each `HeldData` in a tuple. `write` and `to_text` may be None.
void save_parsed(nb::handle message, const nb::list& held,
                 const std::optional<std::filesystem::path>& path, nb::handle write,
                 nb::handle to_text, nb::handle progress) {
  const Held<Model> structure = hold_model(message);
  std::vector<write::HeldData> data;
  for (const nb::handle each : held) {
    data.push_back({hold_as<TensorView>(nb::object(each[0])).view, nb::cast<std::uint32_t>(each[1]),
                    nb::cast<std::uint64_t>(each[2]), producer_from(nb::object(each[3])),
                    std::string(text_of(nb::object(each[4]))), nb::cast<bool>(each[5])});
  }
  write::ParsedOutput output{path.value_or(std::filesystem::path()), {}, {}, progress_to(progress)};
  if (!write.is_none()) {
    output.sink = [write](Bytes bytes) {
      const nb::gil_scoped_acquire acquired;
      write(bytes_object(bytes));
      return Result<void>();
    };
  }
  if (!to_text.is_none()) {
    output.to_text = [to_text](Bytes bytes) {
      const nb::gil_scoped_acquire acquired;
      return std::string(text_of(to_text(bytes_object(bytes))));
    };
  }
  take(without_gil([&] { return write::save_parsed(structure.view, data, output); }));
}

}  // namespace

void bind_parsed(nb::module_& module) {
  using namespace nb::literals;
  module.def("parts_of_model", parts_of_model);
  module.def("bytes_of_model", bytes_of_model);
  module.def("bytes_of_tensor", bytes_of_tensor);
  module.def("show_range", show_range);
  module.def("payload_of", payload_of);
  module.def("save_parsed", save_parsed, "structure"_a, "held"_a, "path"_a.none(), "write"_a.none(),
             "to_text"_a.none(), "progress"_a.none());
}

}  // namespace onnxmap::python
