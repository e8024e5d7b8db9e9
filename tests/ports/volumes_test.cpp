// Windows volumes that the mount manager does not know, such as RAM disks and cloud drives. No test
// can make one, so the system's call is made to fail as it does there.
#ifdef _WIN32

#include <gtest/gtest.h>

#include <string_view>
#include <utility>

#include "onnxmap/repack.hpp"
#include "platform/windows/win32.hpp"
#include "tensor/tensors.hpp"

namespace onnxmap::test {
namespace {

/// Replaces a function of the system for the library, wherever that is linked. Gives the old one.
template <class Function>
Function* replace_import(std::string_view name, Function* with) {
  HMODULE library = ::GetModuleHandleW(L"libonnxmap.dll");
  if (library == nullptr) library = ::GetModuleHandleW(L"onnxmap.dll");
  auto* const base = reinterpret_cast<char*>(library ? library : ::GetModuleHandleW(nullptr));
  const auto* const headers = reinterpret_cast<IMAGE_NT_HEADERS*>(
      base + reinterpret_cast<IMAGE_DOS_HEADER*>(base)->e_lfanew);
  const auto* from = reinterpret_cast<IMAGE_IMPORT_DESCRIPTOR*>(
      base + headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress);
  for (; from->Name != 0; ++from) {
    auto* slot = reinterpret_cast<Function**>(base + from->FirstThunk);
    const auto* entry = reinterpret_cast<ULONG_PTR*>(base + from->OriginalFirstThunk);
    for (; *entry != 0; ++entry, ++slot) {
      if (IMAGE_SNAP_BY_ORDINAL(*entry) || name != base + *entry + sizeof(WORD)) continue;
      DWORD before = 0;
      ::VirtualProtect(slot, sizeof *slot, PAGE_EXECUTE_READWRITE, &before);
      return std::exchange(*slot, with);
    }
  }
  return nullptr;
}

class UnmanagedVolume : public testing::Test {
 protected:
  static DWORD WINAPI final_path(HANDLE file, LPWSTR out, DWORD room, DWORD flags) {
    if ((flags & VOLUME_NAME_NT) != 0) return systems(file, out, room, flags);
    ++refusals;
    ::SetLastError(ERROR_UNRECOGNIZED_VOLUME);
    return 0;
  }

  void SetUp() override {
    systems = replace_import("GetFinalPathNameByHandleW", final_path);
    ASSERT_NE(systems, nullptr);
  }
  void TearDown() override { replace_import("GetFinalPathNameByHandleW", systems); }

  static inline decltype(&final_path) systems = nullptr;
  static inline int refusals = 0;
  TempFolder folder;
};

TEST_F(UnmanagedVolume, HasDataFilesAndTakesOutput) {
  const std::string weights(2000, 'w');
  folder.write("in/data", weights);
  folder.write("secret", "nope");
  const Model model =
      Model::open(folder.write("in/model.onnx", model_of({external_bytes("data", 2000)}))).value();
  EXPECT_EQ(copied(model.graph().initializer(0)), weights);

  const std::filesystem::path output = folder.path() / "out.onnx";
  ASSERT_EQ(
      outcome(repack(model, output, {.layout = DataLayout::external, .data_file = "out.data"})),
      "ok");
  const Model written = Model::open(output).value();
  EXPECT_EQ(copied(written.graph().initializer(0)), weights);

  const Model thief =
      Model::open(folder.write("in/thief", model_of({external_bytes("../secret", 4)}))).value();
  EXPECT_EQ(copied(thief.graph().initializer(0)), "!forbidden_location");
  EXPECT_GT(refusals, 0);
}

}  // namespace
}  // namespace onnxmap::test

#endif
