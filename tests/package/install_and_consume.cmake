# Installs BUILD under SCRATCH, moves the prefix, then builds and runs a consumer against it.
function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(REMOVE_RECURSE ${SCRATCH})
run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${SCRATCH}/first)
file(RENAME ${SCRATCH}/first ${SCRATCH}/prefix)

string(REPLACE ";" " " components "${COMPONENTS}")
run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR}/consumer -B ${SCRATCH}/build
  -DCMAKE_PREFIX_PATH=${SCRATCH}/prefix -DCOMPONENTS=${components})
run(${CMAKE_COMMAND} --build ${SCRATCH}/build)
run(${SCRATCH}/build/consumer ${SAMPLE})
if(EXISTS ${BUILD}/bin/onnxmap)
  run(${SCRATCH}/prefix/bin/onnxmap info ${SAMPLE})
endif()
file(REMOVE_RECURSE ${SCRATCH})
