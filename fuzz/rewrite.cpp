#include <cstddef>
#include <functional>
#include <sstream>
#include <string>
#include <vector>

#include "driver/target.hpp"
#include "onnxmap/diff.hpp"
#include "onnxmap/extract.hpp"
#include "onnxmap/onnxmap.hpp"
#include "onnxmap/repack.hpp"
#include "onnxmap/rewriter.hpp"
#include "support/encode.hpp"
#include "support/random_model.hpp"
#include "support/temp_folder.hpp"

// Edits change what they should and nothing else, and a layout changes no meaning.
namespace onnxmap::fuzz {
namespace {

/// Makes random edits at and below a message, and gives what it should then read as.
test::Tree edit_at_random(Rewriter& rewriter, const MessageView& view,
                          test::RandomMessages& random) {
  test::Tree wanted;
  const test::Tree original = test::tree_of(view);
  auto value = original.fields.begin();
  for (const Field field : view.set_fields()) {
    const bool cleared = random.below(12) == 0;
    if (cleared) rewriter.clear(view, field.name()).value();
    for (std::size_t i = 0; i < view.size(field); ++i) {
      test::Tree element = *value++;
      bool dropped = false;
      if (field.message_type()) {
        const MessageView child =
            field.is_repeated() ? view.list<MessageView>(field)[i] : view.get<MessageView>(field);
        element = edit_at_random(rewriter, child, random);
        element.number = field.number();
        dropped = random.below(12) == 0 && rewriter.drop(child).has_value();
      }
      if (!cleared && !dropped) wanted.fields.push_back(element);
    }
    if (field.type() != FieldType::string || random.below(4) != 0) continue;
    const std::string text(random.below(200), 'x');
    if (!field.is_repeated() && !cleared) wanted.fields.pop_back();
    wanted.fields.push_back({.number = field.number(), .text = text});
    (field.is_repeated() ? rewriter.append(view, field.name(), text)
                         : rewriter.set(view, field.name(), text))
        .value();
  }
  return wanted;
}

void require_faithful_edits(const Document& document, std::string_view input) {
  Rewriter rewriter(document);
  std::ostringstream same;
  require(rewriter.write(same) && same.view() == input, "with no edits the bytes are the same");

  test::RandomMessages random(std::hash<std::string_view>()(input));
  const test::Tree wanted = edit_at_random(rewriter, document.view(), random);
  std::ostringstream out;
  if (!rewriter.write(out)) return require(document.damage().has_value(), "only damage stops it");
  require(rewriter.size().value() == out.view().size(), "the size is known beforehand");
  const auto edited = Document::open(test::in_memory(out.view()), document.view().message_type());
  if (!edited)
    return require(edited.error().code() == ErrorCode::no_graph || out.view().empty() ||
                       edited.error().code() == ErrorCode::wrong_format,
                   "the result is sound, though it may have lost its graph");
  require(test::tree_of(edited->view()) == wanted, "the result reads as edited");
  (void)diff(document, *edited);
}

void require_faithful_layout(const Model& model, DataLayout layout) {
  const test::TempFolder folder;
  const RepackOptions options{layout, layout == DataLayout::external ? "data" : ""};
  (void)extract(model, folder.path() / "all.safetensors", {.on_skip = [](const Error&) {}});
  if (!repack(model, folder.path() / "once", options)) return;
  const Model once = *Model::open(folder.path() / "once");
  const Result<std::vector<Difference>> found = diff(model, once);
  require(found ? found->empty() : model.damage().has_value(), "a layout changes no meaning");
  if (!found) return;
  const test::TempFolder again;
  repack(once, again.path() / "twice", options).value();
  const Model twice = *Model::open(again.path() / "twice");
  require(test::as_text(once.bytes()) == test::as_text(twice.bytes()), "twice is once");
}

void rewrite(std::string_view input) {
  const Memory bytes = test::in_memory(input);
  OpenOptions options{.limits = {.max_dense_bytes = 1U << 20U}};
  options.external.resolver = [&](std::string_view /*location*/) { return Result<Memory>(bytes); };
  if (const Result<Document> other = Document::open(bytes, other_root(input))) {
    require_faithful_edits(*other, input);
  }
  const Result<Model> model = Model::open(bytes, options);
  if (!model) return;
  require_faithful_edits(*model, input);
  // Files are slow, so most inputs go without.
  if (input.size() % 8 == 0) require_faithful_layout(*model, DataLayout::in_model);
  if (input.size() % 8 == 1) require_faithful_layout(*model, DataLayout::external);
}

const Target rewrite_target{"rewrite", rewrite};

}  // namespace
}  // namespace onnxmap::fuzz
