add_subdirectory(tf_plugin)
add_subdirectory(onnx_plugin)
