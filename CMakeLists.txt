cmake_minimum_required(VERSION 3.25)
project(perflab LANGUAGES CXX)

option(PERFLAB_FOR_GRADER "Build only the trusted parts, and none of the slots" OFF)
include(grader/harness/harness.cmake)
include(grader/harness/workbench/workbench.cmake)

# The grader writes labs.cmake itself, for the one lab that it is building.
if(NOT PERFLAB_FOR_GRADER)
  find_program(PYTHON NAMES python3 REQUIRED HINTS "${CMAKE_SOURCE_DIR}/.venv/bin")
  file(GLOB manifests CONFIGURE_DEPENDS "${PERFLAB_ROOT_PATTERN}/labs/*/lab.toml")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manifests})
  execute_process(
    COMMAND "${PYTHON}" -I "${CMAKE_SOURCE_DIR}/grader/perflab/course/cmake_settings.py" ${manifests}
    OUTPUT_FILE "${CMAKE_BINARY_DIR}/labs.cmake" COMMAND_ERROR_IS_FATAL ANY)
endif()
include("${CMAKE_BINARY_DIR}/labs.cmake")
