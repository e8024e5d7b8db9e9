#pragma once

#include <fcntl.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <functional>
#include <memory>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "proto/twin/accessors.hpp"
#include "proto/twin/transfers.hpp"
#include "proto/twin/twin.hpp"

// Part of program.cpp: a loader that keeps pointers into its weights while it does all else. It
// keeps each for as long as protobuf does not move what it points at.
namespace onnxmap::test::TWIN {

inline bool parse_by(Route route, pb::Message& message, const std::string& bytes,
                     const std::string& file) {
  std::ifstream in(file, std::ios::binary);
  switch (route) {
    case Route::ifstream: return message.ParseFromIstream(&in);
    case Route::coded_ifstream: {
      pb::io::IstreamInputStream blocks(&in);
      pb::io::CodedInputStream coded(&blocks);
      return message.ParseFromCodedStream(&coded);
    }
    case Route::descriptor:
    case Route::unguarded_descriptor: {
      pb::io::FileInputStream blocks(
          ::open(file.c_str(), route == Route::descriptor ? O_RDONLY : O_RDWR));
      blocks.SetCloseOnDelete(true);
      return message.ParseFromZeroCopyStream(&blocks);
    }
    case Route::string: return message.ParseFromString(bytes);
    case Route::stringstream: {
      std::istringstream text(bytes);
      return message.ParseFromIstream(&text);
    }
    case Route::own_stream: break;
  }
  UnevenInput blocks(bytes);
  return message.ParseFromZeroCopyStream(&blocks);
}

class WeightHandler {
 public:
  WeightHandler(const Handling& how, Session& session) : how_(how), session_(session) {}

  void run() {
    parse();
    for (int step = 0; step < how_.steps; ++step) {
      const unsigned which = session_.below(32);
      session_.note(which);
      const std::size_t place = session_.below(held_.size());
      which < 12   ? point_or_write(which, place)
      : which < 22 ? change_raw_data(which - 12, place)
                   : change_whole(which - 22, place);
      for (const Held& held : held_) note(held);
    }
    note(model_.SerializeAsString());
    for (const auto& text : released_) note(*text);
  }

 private:
  struct Held {
    const std::string* text = nullptr;
    std::string_view bytes{};
    const float* floats = nullptr;
    const std::int64_t* integers = nullptr;
  };

  onnx::TensorProto& tensor(std::size_t place) {
    return *model_.mutable_graph()->mutable_initializer(static_cast<int>(place));
  }

  void note(std::string_view bytes) { session_.note(std::hash<std::string_view>()(bytes)); }
  void note(const Held& held) {
    if (held.text != nullptr) note(std::string_view(*held.text));
    note(held.bytes);
    if (held.floats != nullptr)
      note(std::string_view(reinterpret_cast<const char*>(held.floats), 4));
    if (held.integers != nullptr) session_.note(held.integers[0]);
  }

  void parse() {
    const std::string bytes = content_of(how_.file);
    session_.note(parse_by(how_.route, model_, bytes, how_.file));
    held_.assign(static_cast<std::size_t>(model_.graph().initializer_size()), {});
  }

  /// Unaligned weights get a string of their own when one is asked for that can be changed.
  void expect_own_string(Held& held) const {
    if (!how_.is_aligned) held.bytes = {};
  }

  void point_or_write(unsigned which, std::size_t place) {
    onnx::TensorProto& changed = tensor(place);
    const auto& raw = std::as_const(changed).raw_data();
    Held& held = held_[place];
    const auto letter = static_cast<char>(session_.below(256));
    // A float that is not aligned may only be used as bytes.
    const int floats = how_.is_aligned ? changed.float_data_size() : 0;
    switch (which) {
      case 0: held.bytes = {raw.data(), raw.size()}; break;
      case 1: held.bytes = {raw.c_str(), raw.size() + 1}; break;
      case 2:
        held.bytes = {&raw[0], raw.size()};
        break;  // NOLINT(readability-container-data-pointer)
      case 3:
        if (changed.has_raw_data()) held.text = &static_cast<const std::string&>(raw);
        break;
      case 4:
        if (changed.float_data_size() != 0) held.floats = changed.float_data().data();
        if (changed.int64_data_size() != 0) held.integers = &*changed.int64_data().begin();
        break;
      case 5:
      case 6:
        if (!held.bytes.empty() && !raw.empty()) const_cast<char*>(held.bytes.data())[0] = letter;
        break;
      case 7:
        if (held.floats != nullptr)
          *reinterpret_cast<char*>(const_cast<float*>(held.floats)) = letter;
        if (held.integers != nullptr) {
          *const_cast<std::int64_t*>(held.integers) = static_cast<std::int64_t>(place);
        }
        break;
      case 8:
        if (floats != 0) changed.set_float_data(0, letter);
        if (changed.int64_data_size() != 0) changed.mutable_int64_data()->mutable_data()[0] = 7;
        break;
      case 9:
        if (floats < 3) break;
        changed.mutable_float_data()->Truncate(floats - 2);
        changed.add_float_data(letter);
        break;
      case 10:
        changed.mutable_float_data()->MergeFrom(tensor(place == 0 ? 1 : 0).float_data());
        held.floats = nullptr;
        break;
      default: {
        auto copy = changed.raw_data();
        if (!copy.empty()) copy[0] = letter;
        note(std::string_view(copy));
      }
    }
    if (which < 3 && how_.is_aligned && !raw.empty()) {
      session_.note(reinterpret_cast<std::uintptr_t>(held.bytes.data()) % 16);
    }
  }

  void change_raw_data(unsigned which, std::size_t place) {
    onnx::TensorProto& changed = tensor(place);
    Held& held = held_[place];
    const std::size_t size = changed.raw_data().size();
    if (size == 0) return changed.set_raw_data(std::string(40, 'n')), void(held.bytes = {});
    switch (which) {
      case 0:
      case 1: changed.mutable_raw_data()->front() = 'm'; return expect_own_string(held);
      case 2: changed.clear_raw_data(); break;
      case 3: changed.set_raw_data(changed.raw_data().data() + 1, size - 1); break;
      case 4: changed.set_raw_data(tensor(session_.below(held_.size())).raw_data()); break;
      case 5:
        // A long string keeps its bytes where they are.
        released_.emplace_back(changed.release_raw_data());
        if (size > 22 && !held.bytes.empty() && how_.is_aligned) {
          session_.note(released_.back()->data() == held.bytes.data());
        }
        note(held.bytes.substr(0, size > 22 && how_.is_aligned ? size : 0));
        held.text = nullptr;
        break;
      case 6:
        tensor(session_.below(held_.size())).set_doc_string(std::move(*changed.mutable_raw_data()));
        changed.clear_raw_data();
        break;
      case 7:
        changed.set_allocated_raw_data(new std::string(changed.raw_data().substr(size / 2)));
        held.text = nullptr;
        break;
      case 8: changed.mutable_raw_data()->append(size, 'a'); break;
      default:
        // Only protobuf's way lets a program cast the constness of the string away.
        if (how_.is_aligned) {
          std::string("cast").swap(
              const_cast<std::string&>(static_cast<const std::string&>(changed.raw_data())));
        }
    }
    held.bytes = {};
  }

  void change_whole(unsigned which, std::size_t place) {
    const std::size_t other = session_.below(held_.size());
    auto& tensors = *model_.mutable_graph()->mutable_initializer();
    switch (which) {
      case 0:
      case 1:
        tensor(place) = tensor(other);
        held_[place] = {held_[place].text};
        break;
      case 2: tensor(place).Swap(&tensor(other)); return std::swap(held_[place], held_[other]);
      case 3: {
        onnx::TensorProto moved = std::move(tensor(place));
        tensor(place) = std::move(moved);
      } break;
      case 4: {
        onnx::TensorProto* taken = nullptr;
        tensors.ExtractSubrange(static_cast<int>(place), 1, &taken);
        tensors.AddAllocated(taken);
        const auto first = held_.begin() + static_cast<std::ptrdiff_t>(place);
        std::rotate(first, first + 1, held_.end());
      } break;
      case 5: return note(onnx::TensorProto(tensor(place)).SerializeAsString());
      case 6: return note(tensor(place).SerializeAsString());
      case 7: {
        std::ofstream out(how_.file, std::ios::binary);
        session_.note(model_.SerializeToOstream(&out));
      } break;
      case 8: return parse();
      default: model_ = onnx::ModelProto(model_); held_.assign(held_.size(), {});
    }
  }

  const Handling& how_;
  Session& session_;
  onnx::ModelProto model_;
  std::vector<Held> held_;
  std::vector<std::unique_ptr<std::string>> released_;
};

}  // namespace onnxmap::test::TWIN
