#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>

#include "driver/target.hpp"
#include "remote/receivers.hpp"
#include "remote/url.hpp"

// Takes the input as a server's reply. Only the range that was asked for passes as that range, and
// no redirect or location leads where it may not.
namespace onnxmap::fuzz {
namespace {

bool accepts(remote::Receiver& receiver, const remote::Reply& reply, std::string_view body) {
  const Bytes bytes = std::as_bytes(std::span(body));
  return receiver.begin(reply).value_or(false) && receiver.take(bytes.first(bytes.size() / 2)) &&
         receiver.take(bytes.subspan(bytes.size() / 2)) && receiver.has_all();
}

void follow_addresses(std::string_view text) {
  const remote::Url model = remote::Url::parse("https://me:pw@127.0.0.1:1/a/m.onnx?q").value();
  if (const Result<remote::Url> next = model.redirected(text)) {
    require(next->origin.starts_with("https://"), "a redirect keeps to HTTPS");
    require(next->login.empty(), "a redirect carries no password");
  }
  if (const Result<remote::Url> file = model.beside(text)) {
    const Result<remote::Url> sent = remote::Url::parse(file->text());
    require(sent && sent->origin == model.origin && sent->query == model.query &&
                sent->path.starts_with("/a/") && sent->path == file->path,
            "a data file lies below the model's folder");
  }
}

void read_reply(std::string_view input) {
  remote::Reply reply;
  std::string_view body = input;
  while (!body.empty() && !reply.is_complete()) {
    const std::size_t length = std::min(body.find('\n'), body.size() - 1) + 1;
    if (!reply.add_line(body.substr(0, length))) return;
    body.remove_prefix(length);
  }
  require(reply.retry_after().value_or(std::chrono::seconds()).count() >= 0, "no wait is negative");
  follow_addresses(reply.field("location"));

  remote::OpeningReceiver opening(8);
  if (accepts(opening, reply, body)) {
    require(body.size() <= std::min<std::uint64_t>(8, opening.version.size.value_or(0)),
            "the start lies inside the file");
  }
  const remote::Version version{100, "\"v\""};
  std::array<std::byte, 4> room{};
  remote::RangeReceiver range(version, {10, room});
  if (!accepts(range, reply, body)) return;
  require(
      !body.empty() && body.size() <= room.size() &&
          std::ranges::equal(std::span(room).first(body.size()), std::as_bytes(std::span(body))),
      "the body starts the range");
  require(range.go_on_to_the_rest() == (body.size() < room.size()), "the rest is asked for");
  const std::string last = std::to_string(9 + body.size()) + "/";
  for (const std::string_view part : {"10-", last.c_str(), "\"v\""}) {
    require(input.find(part) != std::string_view::npos, "the reply names the range and version");
  }
}

const Target replies_target{"replies", read_reply};

}  // namespace
}  // namespace onnxmap::fuzz
