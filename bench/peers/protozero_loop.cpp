#include <protozero/pbf_reader.hpp>

#include "peers/contenders.hpp"
#include "peers/plain_mapping.hpp"

// One pass, one switch a message, and none of protobuf's rules: about the least that reading takes.
// Training and multi-device messages are skipped, since no workload has them.
namespace onnxmap::bench::protozero_loop {

namespace {

using protozero::pbf_reader;

Digest text(pbf_reader& in) {
  const unsigned field = in.tag();
  const protozero::data_view view = in.get_view();
  return term(field, digest(std::string_view(view.data(), view.size())));
}

Digest integer(pbf_reader& in) {
  const unsigned field = in.tag();
  return term(field, in.get_uint64());
}

Digest run(unsigned field, const auto& packed) {
  Digest sum = 0;
  for (const auto value : packed) sum += digest(value);
  return term(field, sum);
}

bool is_packed(const pbf_reader& in) {
  return in.wire_type() == protozero::pbf_wire_type::length_delimited;
}

Digest integers(pbf_reader& in) {
  const unsigned field = in.tag();
  return is_packed(in) ? run(field, in.get_packed_uint64()) : integer(in);
}

Digest floats(pbf_reader& in) {
  const unsigned field = in.tag();
  return is_packed(in) ? run(field, in.get_packed_float()) : term(field, digest(in.get_float()));
}

/// A message whose fields are all strings or single integers.
Digest flat(pbf_reader in) {
  Digest sum = 1;
  while (in.next()) sum += is_packed(in) ? text(in) : integer(in);
  return sum;
}

Digest entry(pbf_reader& in) {
  const unsigned field = in.tag();
  return term(field, flat(in.get_message()));
}

Digest tensor(pbf_reader in) {
  Digest sum = 1;
  while (in.next()) {
    switch (in.tag()) {
      case 1:
      case 5:
      case 7:
      case 11: sum += integers(in); break;
      case 2:
      case 14: sum += integer(in); break;
      case 3: sum += flat(in.get_message()); break;
      case 4: sum += floats(in); break;
      case 6:
      case 8:
      case 9:
      case 12: sum += text(in); break;
      case 10: sum += run(10, in.get_packed_double()); break;
      case 13:
      case 16: sum += entry(in); break;
      default: in.skip();
    }
  }
  return sum;
}

Digest sparse_tensor(pbf_reader in) {
  Digest sum = 1;
  while (in.next()) sum += in.tag() == 3 ? integers(in) : tensor(in.get_message());
  return sum;
}

Digest shape(pbf_reader in) {
  Digest sum = 1;
  while (in.next()) sum += flat(in.get_message());
  return sum;
}

Digest shaped_type(pbf_reader in) {
  Digest sum = 1;
  while (in.next()) sum += in.tag() == 1 ? integer(in) : shape(in.get_message());
  return sum;
}

Digest type(pbf_reader in);

Digest container_type(pbf_reader in) {
  Digest sum = 1;
  while (in.next()) sum += is_packed(in) ? type(in.get_message()) : integer(in);
  return sum;
}

Digest type(pbf_reader in) {
  Digest sum = 1;
  while (in.next()) {
    switch (in.tag()) {
      case 1:
      case 8: sum += shaped_type(in.get_message()); break;
      case 4:
      case 5:
      case 9: sum += container_type(in.get_message()); break;
      case 6: sum += text(in); break;
      case 7: sum += flat(in.get_message()); break;
      default: in.skip();
    }
  }
  return sum;
}

Digest value_info(pbf_reader in) {
  Digest sum = 1;
  while (in.next()) {
    switch (in.tag()) {
      case 1:
      case 3: sum += text(in); break;
      case 2: sum += type(in.get_message()); break;
      case 4: sum += entry(in); break;
      default: in.skip();
    }
  }
  return sum;
}

Digest graph(pbf_reader in);

Digest attribute(pbf_reader in) {
  Digest sum = 1;
  while (in.next()) {
    switch (in.tag()) {
      case 1:
      case 4:
      case 9:
      case 13:
      case 21: sum += text(in); break;
      case 2:
      case 7: sum += floats(in); break;
      case 3:
      case 20: sum += integer(in); break;
      case 5:
      case 10: sum += tensor(in.get_message()); break;
      case 6:
      case 11: sum += graph(in.get_message()); break;
      case 8: sum += integers(in); break;
      case 14:
      case 15: sum += type(in.get_message()); break;
      case 22:
      case 23: sum += sparse_tensor(in.get_message()); break;
      default: in.skip();
    }
  }
  return sum;
}

Digest node(pbf_reader in) {
  Digest sum = 1;
  while (in.next()) {
    switch (in.tag()) {
      case 1:
      case 2:
      case 3:
      case 4:
      case 6:
      case 7:
      case 8: sum += text(in); break;
      case 5: sum += attribute(in.get_message()); break;
      case 9: sum += entry(in); break;
      default: in.skip();
    }
  }
  return sum;
}

Digest annotation(pbf_reader in) {
  Digest sum = 1;
  while (in.next()) sum += in.tag() == 1 ? text(in) : entry(in);
  return sum;
}

Digest graph(pbf_reader in) {
  Digest sum = 1;
  while (in.next()) {
    switch (in.tag()) {
      case 1: sum += node(in.get_message()); break;
      case 2:
      case 10: sum += text(in); break;
      case 5: sum += tensor(in.get_message()); break;
      case 11:
      case 12:
      case 13: sum += value_info(in.get_message()); break;
      case 14: sum += annotation(in.get_message()); break;
      case 15: sum += sparse_tensor(in.get_message()); break;
      case 16: sum += entry(in); break;
      default: in.skip();
    }
  }
  return sum;
}

Digest function(pbf_reader in) {
  Digest sum = 1;
  while (in.next()) {
    switch (in.tag()) {
      case 7: sum += node(in.get_message()); break;
      case 9:
      case 14: sum += entry(in); break;
      case 11: sum += attribute(in.get_message()); break;
      case 12: sum += value_info(in.get_message()); break;
      default: sum += text(in);
    }
  }
  return sum;
}

pbf_reader root(const PlainMapping& mapping) {
  return {mapping.text().data(), mapping.text().size()};
}

template <class Work>
Digest sum_over_initializers(const path& file, Work work) {
  const PlainMapping mapping(file);
  Digest sum = 0;
  for (pbf_reader model = root(mapping); model.next(7);) {
    for (pbf_reader main = model.get_message(); main.next(5);) sum += work(main.get_message());
  }
  return sum;
}

}  // namespace

Digest list_tensors(const path& file) {
  return sum_over_initializers(file, [](pbf_reader in) {
    Digest sum = 0;
    while (in.next()) {
      switch (in.tag()) {
        case 1: sum += integers(in); break;
        case 8:
        case 9: sum += text(in); break;
        default: in.skip();
      }
    }
    return sum;
  });
}

Digest read_fields(const path& file) {
  const PlainMapping mapping(file);
  Digest sum = 1;
  for (pbf_reader in = root(mapping); in.next();) {
    switch (in.tag()) {
      case 1:
      case 5: sum += integer(in); break;
      case 2:
      case 3:
      case 4:
      case 6: sum += text(in); break;
      case 7: sum += graph(in.get_message()); break;
      case 8:
      case 14: sum += entry(in); break;
      case 25: sum += function(in.get_message()); break;
      default: in.skip();
    }
  }
  return sum;
}

Digest read_versions(const path& file) {
  const PlainMapping mapping(file);
  Digest sum = 0;
  for (pbf_reader in = root(mapping); in.next();) {
    switch (in.tag()) {
      case 1:
      case 5: sum += integer(in); break;
      case 2:
      case 3: sum += text(in); break;
      case 8: sum += entry(in); break;
      default: in.skip();
    }
  }
  return sum;
}

Digest decode_halves(const path& file, Halves out) {
  return sum_over_initializers(file, [&](pbf_reader in) {
    std::size_t count = 0;
    while (in.next(5)) {
      for (const std::uint32_t bits : in.get_packed_uint32()) {
        out[count++] = static_cast<std::uint16_t>(bits);
      }
    }
    return digest_of_halves(out.first(count));
  });
}

}  // namespace onnxmap::bench::protozero_loop
