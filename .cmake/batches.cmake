# Makes one translation unit of several files, so that the library is read, and its code generated, once for all of
# them. CMake's own unity build would merge the files' anonymous namespaces, and their names would clash. Here the
# includes go first, and each file then gets a namespace of its own.

# Larger batches save little more, and take g++ over 2 GB.
set(FORESHAPE_BATCH_SIZE 16)

# Sets `result` to whether the file means something else inside a namespace, or after another file.
function(foreshape_needs_global_scope result source)
  string(JOIN "|" signs
         "^#(define|if|undef)"
         "^#include \".*\\.(inc|def)\""
         "^namespace (foreshape|Catch|std|boost)[ :]"
         "^(template <.*> )?(struct|class) [A-Za-z_]+::"
         "^template <>"
         "^extern "
         "operator (new|delete)"
         "[ (<,]::[a-z][a-z_0-9]*[^a-z_0-9(]")
  file(STRINGS "${source}" lines REGEX "${signs}")
  string(COMPARE NOTEQUAL "${lines}" "" found)
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# Sets `result` to the #include lines of the sources that follow, each once, in a form that works from any folder.
function(foreshape_includes_of result)
  set(includes "")
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    file(READ "${source}" text)
    string(REGEX MATCHALL "\n#include [<\"][^>\"]*." lines "\n${text}")
    foreach(line IN LISTS lines)
      string(REGEX REPLACE "<(foreshape/.*)>" "\"\\1\"" line "${line}")
      if(line MATCHES "\"(.*)\"")
        cmake_path(SET beside NORMALIZE "${folder}/${CMAKE_MATCH_1}")
        if(EXISTS "${beside}")
          set(line "\n#include \"${beside}\"")
        endif()
      endif()
      list(APPEND includes "${line}  // NOLINT")
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES includes)
  list(JOIN includes "" includes)
  set(${result} "${includes}\n" PARENT_SCOPE)
endfunction()

# Sets `result` to `code` inside a namespace that is named after `source`.
function(foreshape_in_namespace result source code)
  file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}" "${source}")
  string(MAKE_C_IDENTIFIER "${name}" name)
  set(${result} "\nnamespace ${name} {  // NOLINT\n${code}\n}\n" PARENT_SCOPE)
endfunction()

function(foreshape_write_batch path)
  foreshape_includes_of(text ${ARGN})
  foreach(source IN LISTS ARGN)
    foreshape_in_namespace(body "${source}" "#include \"${source}\"  // NOLINT")
    string(APPEND text "${body}")
  endforeach()
  file(CONFIGURE OUTPUT "${path}" CONTENT "@text@" @ONLY)
endfunction()

# Sets `result` to the files to compile in place of the sources that follow `name`.
function(foreshape_batch_sources result name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(units "")
  set(batchable "")
  foreach(source IN LISTS ARGN)
    foreshape_needs_global_scope(is_alone "${source}")
    if(is_alone)
      list(APPEND units "${source}")
      # It may define a macro before its includes.
      set_source_files_properties("${source}" PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    else()
      list(APPEND batchable "${source}")
    endif()
  endforeach()

  list(LENGTH batchable left)
  while(left GREATER 0)
    math(EXPR batches_left "(${left} + ${FORESHAPE_BATCH_SIZE} - 1) / ${FORESHAPE_BATCH_SIZE}")
    math(EXPR size "${left} / ${batches_left}")
    math(EXPR left "${left} - ${size}")
    list(SUBLIST batchable ${left} ${size} batch)
    set(unit "${CMAKE_CURRENT_BINARY_DIR}/batches/${name}_${batches_left}.cpp")
    foreshape_write_batch("${unit}" ${batch})
    list(PREPEND units "${unit}")
  endwhile()
  set(${result} ${units} PARENT_SCOPE)
endfunction()
