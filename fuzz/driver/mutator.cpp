#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "onnxmap/model.hpp"
#include "support/encode.hpp"
#include "support/random_model.hpp"
#include "wire/record.hpp"

// A blind change of size breaks every length around it, so most changes here mend those lengths.

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace onnxmap::fuzz {

namespace {

std::string mutate_blindly(std::string_view bytes) {
  std::string out(bytes);
  out.resize(bytes.size() + 64);
  out.resize(
      LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(out.data()), bytes.size(), out.size()));
  return out;
}

std::string mutate_a_record(std::string_view message, test::RandomMessages& random) {
  const Bytes bytes = std::as_bytes(std::span(message));
  const std::byte* const end = bytes.data() + bytes.size();
  std::vector<wire::Record> records;
  wire::Record record;
  for (const std::byte* at = bytes.data();
       wire::read_record(at, end, 8, record) == wire::Fault::none; at = record.end) {
    records.push_back(record);
    // Large records hold more that is worth changing.
    if (record.bytes().size() > bytes.size() / 4) records.insert(records.end(), 3, record);
  }
  if (records.empty() || random.below(10) == 0) return mutate_blindly(message);

  record = records[random.below(records.size())];
  std::string changed(test::as_text(record.bytes()));
  const std::uint64_t choice = random.below(24);
  if (choice == 0) {
    changed.clear();
  } else if (choice == 1) {
    changed += changed;
  } else if (record.type == wire::WireType::delimited) {
    changed =
        test::bytes_field(record.number, mutate_a_record(test::as_text(record.payload()), random));
  } else if (record.type == wire::WireType::varint && choice < 12) {
    changed = test::int_field(record.number, static_cast<std::int64_t>(random.below(32)) - 1);
  } else {
    changed = mutate_blindly(changed);
  }
  return std::string(message).replace(static_cast<std::size_t>(record.begin - bytes.data()),
                                      record.bytes().size(), changed);
}

std::string mutate(std::string_view input, unsigned seed) {
  test::RandomMessages random(seed);
  if (random.below(50) == 0) {
    if (const Result<Model> model = Model::open(test::in_memory(input))) {
      return random.encode(test::tree_of(model->view()), MessageType::model, test::every_liberty);
    }
  }
  return mutate_a_record(input, random);
}

}  // namespace

}  // namespace onnxmap::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  char* const text = reinterpret_cast<char*>(data);
  const std::string changed = onnxmap::fuzz::mutate({text, size}, seed);
  return changed.size() <= room ? changed.copy(text, room) : LLVMFuzzerMutate(data, size, room);
}
