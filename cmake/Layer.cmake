# The compiler options of every target of ours.
function(jitcode_options target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers
    # RPython rounds after each float op.
    -ffp-contract=off -fno-math-errno)
  set_target_properties(${target} PROPERTIES
    COMPILE_WARNING_AS_ERROR ${JITCODE_WARNINGS_ARE_ERRORS}
    # Most of the time goes into headers, so files are compiled in batches. That needs the names in
    # a target's unnamed namespaces to differ.
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 10)
endfunction()

# Makes the current folder the library jitcode_<name>, with headers under <jitcode/<name>/...>.
# Each layer has an include root of its own, so it can include only the layers that it links.
function(jitcode_layer name)
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${root}/jitcode)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/jitcode/${name} SYMBOLIC)

  add_library(jitcode_${name} STATIC ${ARGN})
  add_library(jitcode::${name} ALIAS jitcode_${name})
  target_include_directories(jitcode_${name} PUBLIC $<BUILD_INTERFACE:${root}>)
  target_compile_features(jitcode_${name} PUBLIC cxx_std_20)
  jitcode_options(jitcode_${name})
endfunction()
