cmake_minimum_required(VERSION 3.16)
project(installed C CXX)

find_package(shaderlith REQUIRED)
find_package(Threads REQUIRED)

add_executable(corpus-cpp corpus.cpp)
target_compile_features(corpus-cpp PRIVATE cxx_std_17)
target_link_libraries(corpus-cpp shaderlith::shaderlith Threads::Threads)

add_executable(calls-static calls.c)
target_link_libraries(calls-static shaderlith::static)
