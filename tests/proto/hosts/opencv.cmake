# The two files of OpenCV's `dnn` that read ONNX, with the rest from Debian's library. That has
# Caffe's and TensorFlow's schemas, so the program holds libprotobuf on both sides.
set(dnn ${SOURCES}/opencv/modules/dnn)
set(config /usr/include/${CMAKE_LIBRARY_ARCHITECTURE}/opencv4)
set(headers ${dnn}/include ${dnn}/../core/include /usr/include/opencv4 ${config} ${config}/opencv2)
# Its build lists the processor's features there, which these files do not use.
file(CONFIGURE OUTPUT opencv_config/cv_cpu_config.h CONTENT "")
list(APPEND headers ${CMAKE_CURRENT_BINARY_DIR}/opencv_config)
add_protoc_classes(opencv_classes ${dnn}/src/onnx opencv-onnx)

foreach(side IN LISTS sides)
  add_library(opencv_on_${side} OBJECT
    ${dnn}/src/onnx/onnx_importer.cpp ${dnn}/src/onnx/onnx_graph_simplifier.cpp run_in_opencv.cpp)
  target_include_directories(opencv_on_${side} PRIVATE ${headers})
  target_compile_definitions(opencv_on_${side} PRIVATE __OPENCV_BUILD=1 HAVE_PROTOBUF=1 NDEBUG)
endforeach()
target_link_libraries(opencv_on_libprotobuf PUBLIC opencv_classes)

# Its schema has a package and a header of its own, and types `data_type` as an enum.
file(CONFIGURE OUTPUT opencv_header/opencv-onnx.pb.h CONTENT "#include <onnx.pb.h>\n")
target_include_directories(opencv_on_dropin PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/opencv_header)
target_compile_definitions(opencv_on_dropin PRIVATE ONNX_NAMESPACE=opencv_onnx)
target_compile_options(opencv_on_dropin PRIVATE -fpermissive)
target_link_libraries(opencv_on_dropin PUBLIC onnxmap::dropin)

foreach(side IN LISTS sides)
  target_link_libraries(opencv_on_${side} PUBLIC
    libopencv_dnn.a -l:libopencv_imgproc.so.406 -l:libopencv_core.so.406 protobuf::libprotobuf)
endforeach()
link_host(opencv)
