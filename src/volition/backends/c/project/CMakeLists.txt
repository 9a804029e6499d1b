# Exported by Volition. In your own project:
#   add_subdirectory(path/to/this/folder)
#   target_link_libraries(your_game PRIVATE volition)
cmake_minimum_required(VERSION 3.15)
project(volition LANGUAGES C)

# Several exports may be added to one project, and they share the first one's runtime.
if(NOT TARGET volition)
  add_library(volition STATIC volition.c)
  target_compile_features(volition PUBLIC c_std_99)
  set_target_properties(volition PROPERTIES POSITION_INDEPENDENT_CODE ON)
  if(UNIX)
    target_link_libraries(volition PUBLIC m)
  endif()
endif()
target_include_directories(volition PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  add_executable(example example.c)
  target_link_libraries(example PRIVATE volition)
endif()
