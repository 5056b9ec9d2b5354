# foreshape_import_safetensors(TARGET CHECKPOINT NAME name [DEPENDS target ...])
#
# Lets TARGET, and whatever links it, include <name.hpp>, which declares the checkpoint's dict type and is generated
# again whenever CHECKPOINT or a shard of it changes. CHECKPOINT is a .safetensors file, the .json index of shards,
# or a model's folder.
function(foreshape_import_safetensors target checkpoint)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" NAME DEPENDS)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "foreshape_import_safetensors: unexpected arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  _foreshape_generate_header(foreshape_import_safetensors "${target}" "${checkpoint}" NAME "${arg_NAME}" DEPFILE
                             DEPENDS ${arg_DEPENDS})
endfunction()
