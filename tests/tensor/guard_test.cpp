// A mapped file that is written over keeps its old bytes, or else every call says so.
#if defined(__linux__) && !defined(ONNXMAP_PORTABLE)

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <functional>
#include <future>

#include "onnxmap/check.hpp"
#include "onnxmap/repack.hpp"
#include "onnxmap/rewriter.hpp"
#include "open/private_mapping.hpp"
#include "platform/file.hpp"
#include "support/system.hpp"
#include "tensors.hpp"

namespace onnxmap::test {
namespace {

namespace fs = std::filesystem;

class Guard : public testing::Test {
 protected:
  static constexpr std::int64_t size = 100'000;

  static std::string filled(char value) { return std::string(size, value); }
  static std::string holding(char value) {
    return model_of({head(DataType::uint8, {size}) + bytes_field(9, filled(value)),
                     external_bytes("data", size)});
  }
  static std::string_view borrowed(const Model& model, std::size_t index) {
    return as_text(model.graph().initializer(index).bytes().value());
  }
  /// As a Python array's memory is.
  static Memory privately_mapped(const Model& model) {
    const TensorView tensor = model.graph().initializer(0);
    return detail::private_bytes(tensor, tensor.bytes().value(), false).value().memory;
  }
  static std::size_t open_descriptors() {
    return static_cast<std::size_t>(std::ranges::distance(fs::directory_iterator("/proc/self/fd")));
  }

  void SetUp() override {
    const int descriptor = open_descriptor(path);
    const bool has_leases = ::fcntl(descriptor, F_SETLEASE, F_RDLCK) == 0;
    ::close(descriptor);
    SKIP_IF(!has_leases, "the temporary folder's file system has no leases");
  }

  void overwrite() const {
    folder.write("model.onnx", holding('n'));
    folder.write("data", filled('n'));
  }

  /// For what changes the process for good. Gives its status.
  static int in_a_child(const std::function<bool()>& passes) {
    const pid_t child = ::fork();
    if (child == 0) {
      ::alarm(20);
      ::_exit(passes() ? 0 : 1);
    }
    int status = -1;
    ::waitpid(child, &status, 0);
    return status;
  }

  bool keeps_old_bytes() const {
    const Model model = Model::open(path).value();
    const std::array before{borrowed(model, 0), borrowed(model, 1)};
    overwrite();
    return before[0] == filled('o') && before[1] == filled('o') && !model.damage() &&
           copied(model.graph().initializer(1)) == filled('o');
  }

  TempFolder folder;
  fs::path data = folder.write("data", filled('o'));
  fs::path path = folder.write("model.onnx", holding('o'));
};

TEST_F(Guard, KeepsPointersGoodAndLeavesNothingBehind) {
  const std::size_t descriptors = open_descriptors();
  EXPECT_TRUE(keeps_old_bytes());
  EXPECT_EQ(open_descriptors(), descriptors);
  EXPECT_EQ(std::ranges::distance(fs::directory_iterator(folder.path())), 2);
  const Model next = Model::open(path).value();
  EXPECT_EQ(borrowed(next, 0), filled('n'));
}

TEST_F(Guard, CoversPartOfADescriptorWithHoles) {
  constexpr std::uint64_t offset = 3'000'001;
  const fs::path archive = folder.write("archive", "x");
  append_after_zeros(archive, offset, holding('o'));
  const int descriptor = open_descriptor(archive);
  const Model model = Model::open(Descriptor{descriptor, offset}).value();
  ::close(descriptor);
  const std::string_view before = borrowed(model, 0);
  folder.write("archive", "");
  EXPECT_TRUE(model.graph().initializer(0).release());
  EXPECT_EQ(before, filled('o'));
}

TEST_F(Guard, OutlivesTheThreadThatOpenedTheModel) {
  const auto keeps_them = [&] {
    const Model model =
        std::async(std::launch::async, [&] { return Model::open(path); }).get().value();
    const std::string_view before = borrowed(model, 0);
    overwrite();
    return before == filled('o');
  };
  EXPECT_EQ(in_a_child(keeps_them), 0);
}

TEST_F(Guard, LetsAModelBeSavedOverItself) {
  const Model model = Model::open(path).value();
  std::ofstream out(path, std::ios::binary);
  EXPECT_EQ(outcome(Rewriter(model).write(out)), "ok");
  out.close();
  const Model saved = Model::open(path).value();
  EXPECT_EQ(borrowed(saved, 0), filled('o'));
}

TEST_F(Guard, FollowsAChildThatOutlivesItsParentsModel) {
  std::optional model = Model::open(path).value();
  const std::string_view before = borrowed(*model, 0);
  std::array<int, 2> go{};
  ASSERT_EQ(::pipe(go.data()), 0);
  const pid_t child = ::fork();
  if (child == 0) {
    char nothing = 0;
    ::close(go[1]);
    ::_exit(::read(go[0], &nothing, 1) == 0 && before == filled('o') ? 0 : 1);
  }
  model.reset();
  overwrite();
  for (const int end : go) ::close(end);
  int status = -1;
  ::waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

// Such a process can neither end its lease nor take one for the child, which keeps the mapping.
TEST_F(Guard, HoldsUpNoWriterAfterAServerGivesUpItsRightsAndForks) {
  SKIP_IF(::geteuid() != 0, "only root can become another user");
  fs::permissions(folder.path(), fs::perms::all);
  fs::permissions(path, fs::perms::all);
  const auto lets_the_writer_in = [&] {
    const Model model = Model::open(path).value();
    const std::string_view before = borrowed(model, 0);
    const Memory array = privately_mapped(model);
    std::array<int, 2> alive{};
    if (::setuid(65534) != 0 || ::pipe(alive.data()) != 0) return false;
    if (::fork() == 0) {
      char nothing = 0;
      ::close(alive[1]);
      ::_exit(static_cast<int>(::read(alive[0], &nothing, 1)));
    }
    return std::ofstream(path).is_open() && before == filled('o') && as_text(array.bytes) == before;
  };
  EXPECT_EQ(in_a_child(lets_the_writer_in), 0);
}

TEST_F(Guard, HoldsUpNoWriterAfterADaemonClosesItsDescriptors) {
  const auto lets_the_writer_in = [&] {
    const Model model = Model::open(path).value();
    const Memory array = privately_mapped(model);
    for (int descriptor = 3; descriptor < 1024; ++descriptor) ::close(descriptor);
    return std::ofstream(path, std::ios::app).is_open() && as_text(array.bytes) == filled('o');
  };
  EXPECT_EQ(in_a_child(lets_the_writer_in), 0);
}

// The kernel grants a lease on one, though its maker can still write.
TEST_F(Guard, NoticesAWriteToAMemfd) {
  const platform::File memory(::memfd_create("model", 0));
  const auto fill = [&](char value) {
    const std::string bytes = holding(value);
    EXPECT_EQ(::pwrite(memory.descriptor(), bytes.data(), bytes.size(), 0), std::ssize(bytes));
  };
  fill('o');
  const Model model = Model::open(Descriptor{memory.descriptor()}).value();
  EXPECT_EQ(copied(model.graph().initializer(0)), filled('o'));
  fill('n');
  EXPECT_EQ(outcome(model.graph().initializer(0).bytes()), "!changed");
}

TEST_F(Guard, NeedsNeitherDiskNorADescriptorToSpare) {
  SKIP_IF(std::getenv("QEMU_LD_PREFIX"), "qemu-user runs no signal handler inside `truncate`");
  const auto with_limit = [&](auto resource, rlim_t most) {
    return in_a_child([&] {
      const Model model = Model::open(path).value();
      const std::string_view before = borrowed(model, 0);
      rlimit usual{};
      ::getrlimit(resource, &usual);
      const rlimit tight{most, usual.rlim_max};
      const bool emptied = ::setrlimit(resource, &tight) == 0 && ::truncate(path.c_str(), 0) == 0;
      ::setrlimit(resource, &usual);  // UBSan needs a pipe to check the model's destruction.
      return emptied && before == filled('o');
    });
  };
  EXPECT_EQ(with_limit(RLIMIT_FSIZE, 10), 0);
  folder.write("model.onnx", holding('o'));
  EXPECT_EQ(with_limit(RLIMIT_NOFILE, 3), 0);
}

TEST_F(Guard, TakesAQuarterOfTheDescriptorsAtMost) {
  const auto watches_the_rest = [&] {
    const rlimit limit{80, 80};
    ::setrlimit(RLIMIT_NOFILE, &limit);
    const std::size_t before = open_descriptors();
    std::vector<Model> models;
    while (models.size() < 200) models.push_back(Model::open(path).value());
    if (open_descriptors() > before + 20) return false;
    overwrite();
    return borrowed(models.front(), 0) == filled('o') && models.back().damage().has_value();
  };
  EXPECT_EQ(in_a_child(watches_the_rest), 0);
}

volatile std::sig_atomic_t signals_heard = 0;

TEST_F(Guard, SharesItsSignalWithTheHost) {
  const auto passes_it_on = [&] {
    (void)std::signal(SIGURG, SIG_DFL);
    (void)Model::open(path);
    static struct sigaction earlier{};
    struct sigaction hosts{};
    hosts.sa_flags = SA_SIGINFO | SA_RESTART;
    hosts.sa_sigaction = [](int number, siginfo_t* about, void* context) {
      signals_heard = 1;
      earlier.sa_sigaction(number, about, context);
    };
    ::sigaction(SIGURG, &hosts, &earlier);
    return keeps_old_bytes() && signals_heard == 1;
  };
  EXPECT_EQ(in_a_child(passes_it_on), 0);
}

TEST_F(Guard, AnswersAWriterThatItDidNotHear) {
  const auto answers_at_a_later_call = [&] {
    const Model model = Model::open(path).value();
    sigset_t all;
    ::sigfillset(&all);
    ::sigdelset(&all, SIGALRM);
    ::sigprocmask(SIG_BLOCK, &all, nullptr);
    const pid_t writer = ::fork();
    if (writer == 0) {
      ::execlp("dd", "dd", "if=/dev/null", ("of=" + path.string()).c_str(), "status=none", nullptr);
      ::_exit(1);
    }
    while (::waitpid(writer, nullptr, WNOHANG) == 0) {
      if (borrowed(model, 0) != filled('o')) return false;
      ::usleep(10'000);
    }
    return fs::file_size(path) == 0 && borrowed(model, 0) == filled('o');
  };
  EXPECT_EQ(in_a_child(answers_at_a_later_call), 0);
}

/// The ways in which a file comes to have no guard.
enum class Obstacle : std::uint8_t { open_for_writing, turned_off, signal_blocked, signal_taken };

class Unguarded : public Guard, public testing::WithParamInterface<Obstacle> {
 protected:
  void make_the_obstacle() const {
    sigset_t all;
    ::sigfillset(&all);
    ::sigdelset(&all, SIGBUS);
    ::sigdelset(&all, SIGALRM);
    switch (GetParam()) {
      case Obstacle::open_for_writing:
        for (const fs::path& each : {path, data}) (void)::open(each.c_str(), O_WRONLY);
        break;
      case Obstacle::turned_off: set_guard_enabled(false); break;
      case Obstacle::signal_blocked: ::sigprocmask(SIG_BLOCK, &all, nullptr); break;
      case Obstacle::signal_taken:
        (void)Model::open(path);
        (void)std::signal(SIGURG, [](int /*number*/) {});
    }
  }

  bool every_call_notices(const fs::path& changed, const std::function<void()>& change) const {
    make_the_obstacle();
    const Model model = Model::open(path).value();
    const TensorView tensor = model.graph().initializer(changed == path ? 0 : 1);
    const Slice slice = Slice::of(tensor, std::array{AxisRange{0, 5, size}}).value();
    if (copied(tensor) != filled('o')) return false;
    change();

    std::string out = filled('x');
    std::vector<float> floats(size);
    const LoadRequest request{tensor, writable(out)};
    WeightStream stream(std::span(&tensor, 1));
    const fs::path output = folder.path() / "out.onnx";
    const std::vector<std::string> outcomes{
        outcome(tensor.bytes()),
        outcome(tensor.copy_bytes(writable(out))),
        outcome(tensor.convert(std::span(floats))),
        outcome(slice.copy_bytes(writable(out).subspan(5))),
        outcome(slice.runs()),
        outcome(load({&request, 1})),
        outcome(*stream.begin()),
        outcome(repack(model, output, {.layout = DataLayout::in_model})),
        outcome(make_skeleton(model))};
    EXPECT_THAT(outcomes, testing::Each("!changed"));
    EXPECT_FALSE(fs::exists(output));
    EXPECT_FALSE(check(model).empty());
    return !HasFailure();
  }
};

TEST_P(Unguarded, EveryCallNoticesAWrite) {
  for (const fs::path& file : {path, data}) {
    const std::string old_bytes = file == path ? holding('o') : filled('o');
    const std::string new_bytes = file == path ? holding('n') : filled('n');
    const auto keeping_its_time = [&] {
      const fs::file_time_type before = fs::last_write_time(file);
      folder.write(file, new_bytes);
      fs::last_write_time(file, before);
    };
    for (const std::function<void()>& change :
         std::vector<std::function<void()>>{[&] { folder.write(file, new_bytes); },
                                            [&] { fs::resize_file(file, 0); }, keeping_its_time}) {
      EXPECT_EQ(in_a_child([&] { return every_call_notices(file, change); }), 0) << file;
      folder.write(file, old_bytes);
    }
  }
}

TEST_P(Unguarded, AFileThatIsRenamedOverStillReads) {
  const auto still_reads = [&] {
    make_the_obstacle();
    const Model model = Model::open(path).value();
    fs::rename(folder.write("next", holding('n')), path);
    return copied(model.graph().initializer(0)) == filled('o');
  };
  EXPECT_EQ(in_a_child(still_reads), 0);
}

INSTANTIATE_TEST_SUITE_P(, Unguarded,
                         testing::Values(Obstacle::open_for_writing, Obstacle::turned_off,
                                         Obstacle::signal_blocked, Obstacle::signal_taken),
                         [](const auto& run) { return std::to_string(run.index); });

TEST_F(Guard, TurnedOffInstallsNoHandler) {
  const auto leaves_signals_alone = [&] {
    for (const int number : {SIGURG, SIGBUS}) (void)std::signal(number, SIG_DFL);
    set_guard_enabled(false);
    const Model model = Model::open(path).value();
    return std::signal(SIGURG, SIG_DFL) == SIG_DFL && std::signal(SIGBUS, SIG_DFL) == SIG_DFL;
  };
  EXPECT_EQ(in_a_child(leaves_signals_alone), 0);
}

TEST_F(Guard, AFileThatIsReadByRangesNoticesAWriteOfTheSameSize) {
  const Model model = Model::open(path, {.loading = Loading::ranges}).value();
  EXPECT_EQ(copied(model.graph().initializer(1)), filled('o'));
  overwrite();
  for (const TensorView tensor : model.graph().initializer()) {
    EXPECT_EQ(copied(tensor), "!changed");
  }
}

}  // namespace
}  // namespace onnxmap::test

#endif
