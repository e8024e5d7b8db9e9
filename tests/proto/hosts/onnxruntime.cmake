# Every file of ONNX Runtime's library for the CPU. They are only checked, since a whole build takes
# an hour. Each leaves a stamp, so a second run does only those that failed.
set(root ${SOURCES}/onnxruntime/onnxruntime)
set(out ${CMAKE_CURRENT_BINARY_DIR}/onnxruntime)
file(STRINGS ${root}/../VERSION_NUMBER ORT_VERSION)
set(ORT_BUILD_INFO checked)
configure_file(${root}/../cmake/onnxruntime_config.h.in ${out}/onnxruntime_config.h)

set(patterns "")
foreach(folder IN ITEMS contrib_ops/cpu core/flatbuffers core/framework core/graph core/optimizer
                        core/providers/cpu core/providers/shared core/session core/util lora)
  list(APPEND patterns ${root}/${folder}/*.cc)
endforeach()
file(GLOB_RECURSE sources RELATIVE ${root} ${patterns})
file(GLOB more RELATIVE ${root} ${root}/core/providers/*.cc)
list(APPEND sources ${more})
# Its own build leaves these out, unless it is for training.
list(FILTER sources EXCLUDE REGEX "aten_ops/")

find_program(CLANG clang++-19 REQUIRED)
set(includes ${out} ${root} ${root}/../include/onnxruntime ${root}/../include/onnxruntime/core/session
  ${root}/core/mlas/inc ${SOURCES}/onnx_of_onnxruntime ${SOURCES}/flatbuffers/include
  ${SOURCES}/safeint /usr/include/eigen3 ${CMAKE_PREFIX_PATH}/include
  ${CMAKE_PREFIX_PATH}/include/onnxmap/dropin)
list(TRANSFORM includes PREPEND -I)
set(check ${CLANG} -std=c++17 -w -DONNX_ML=1 -DONNX_NAMESPACE=onnx -DDISABLE_ABSEIL -DPLATFORM_POSIX
  -DEIGEN_USE_THREADS -DEIGEN_MPL2_ONLY ${includes})

# The first declares the classes ahead.
set(common ${out}/common.h)
file(CONFIGURE OUTPUT ${common} CONTENT [[
#include "core/graph/basic_types.h"
#include "core/framework/op_kernel.h"
#include "core/framework/session_state.h"
#include "core/framework/tensorprotoutils.h"
#include "core/graph/graph_utils.h"
#include "core/optimizer/initializer.h"
#include "core/platform/threadpool.h"
#include "core/providers/common.h"
#include "core/util/math_cpuonly.h"
]])
add_custom_command(OUTPUT ${common}.pch DEPENDS ${common} DEPFILE ${common}.d
  COMMAND ${check} -x c++-header -fpch-instantiate-templates -MD -MF ${common}.d ${common} -o ${common}.pch)

set(stamps "")
foreach(source IN LISTS sources)
  string(MAKE_C_IDENTIFIER ${source} stamp)
  add_custom_command(OUTPUT ${out}/${stamp} DEPENDS ${common}.pch ${root}/${source}
    COMMAND ${check} -fsyntax-only -include-pch ${common}.pch ${root}/${source}
    COMMAND touch ${out}/${stamp}
    COMMENT "Checking ${source}")
  list(APPEND stamps ${out}/${stamp})
endforeach()
list(LENGTH stamps count)
add_custom_target(onnxruntime_files DEPENDS ${stamps} COMMENT "All ${count} files of ONNX Runtime compile"
  COMMAND true)
