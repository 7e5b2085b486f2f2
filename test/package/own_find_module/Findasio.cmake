add_library(asio::asio INTERFACE IMPORTED)
target_include_directories(asio::asio INTERFACE ${asio_directory})
set(asio_FOUND TRUE)
