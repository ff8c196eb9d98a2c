cmake_minimum_required(VERSION 3.25)
project(perflab LANGUAGES CXX)

option(PERFLAB_FOR_GRADER "Build only the trusted parts, and none of the slots" OFF)
include(grader/harness/harness.cmake)

file(GLOB manifests CONFIGURE_DEPENDS labs/*/lab.toml)
foreach(manifest IN LISTS manifests)
  get_filename_component(folder "${manifest}" DIRECTORY)
  perflab_lab("${folder}")
endforeach()
perflab_lab("${CMAKE_SOURCE_DIR}/grader/gauge")
