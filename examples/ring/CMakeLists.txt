cmake_minimum_required(VERSION 3.20)
project(ring C)

add_library(ring SHARED src/ring.c)
target_compile_options(ring PRIVATE -std=c89 -pedantic -Wall -Wextra -Werror)

enable_testing()
add_executable(ring_test tests/ring_test.c)
target_link_libraries(ring_test ring)
add_test(NAME ring COMMAND ring_test)
