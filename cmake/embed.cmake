# embed(TARGET NAME FILE [NAME FILE]...) compiles files into TARGET, as the table that adapters/embedded.hpp declares.
function(embed target)
  set(bytes "")
  set(table "")
  set(files "")
  set(number 0)
  while(ARGN)
    list(POP_FRONT ARGN name file)
    math(EXPR number "${number} + 1")
    set(from "embedded_${number}")
    set(to "embedded_${number}_end")
    string(APPEND bytes "asm(\".pushsection .rodata\\n${from}: .incbin \\\"${file}\\\"\\n${to}:\\n.popsection\");\n"
                        "extern \"C\" __attribute__((visibility(\"hidden\"))) const char ${from}[], ${to}[];\n")
    string(APPEND table "    {\"${name}\", {${from}, ${to}}},\n")
    list(APPEND files "${file}")
  endwhile()
  set(source "${PROJECT_BINARY_DIR}/generated/embedded.cpp")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT "#include \"adapters/embedded.hpp\"
@bytes@
std::vector<understudy::EmbeddedFile> understudy::embedded_files() {
  return {
@table@  };
}
")
  target_sources(${target} PRIVATE "${source}")
  # In its depend mode ccache overlooks .incbin, and would keep old files. It leaves a command with this option alone.
  set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${files}" COMPILE_OPTIONS -save-temps=obj
                                                     SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# Every file below FOLDER, as NAME FILE pairs for embed.
function(files_to_embed result folder)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*")
  list(FILTER names EXCLUDE REGEX "__pycache__|\\.pyc$")
  list(TRANSFORM names REPLACE "^.+$" "\\0;${folder}/\\0")
  set(${result} ${names} PARENT_SCOPE)
endfunction()
