# npm_package(NAME VERSION SHA256) unpacks a package from its makers into the build folder, and sets NAME_DIR.
find_program(NPM npm REQUIRED)

function(npm_package name version sha256)
  set(folder "${PROJECT_BINARY_DIR}/packages/${name}-${version}")
  if(NOT EXISTS "${folder}/unpacked")
    file(MAKE_DIRECTORY "${folder}")
    execute_process(COMMAND "${NPM}" pack --loglevel=error --prefer-offline "${name}@${version}"
                    WORKING_DIRECTORY "${folder}" OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
    file(SHA256 "${folder}/${name}-${version}.tgz" found)
    if(NOT found STREQUAL sha256)
      message(FATAL_ERROR "${name} ${version} has the SHA-256 ${found}, not the pinned ${sha256}")
    endif()
    file(ARCHIVE_EXTRACT INPUT "${folder}/${name}-${version}.tgz" DESTINATION "${folder}")
    file(TOUCH "${folder}/unpacked")
  endif()
  set(${name}_DIR "${folder}/package" PARENT_SCOPE)
endfunction()
