# The `grammars` library: tree-sitter and its makers' parsers. The 0.23 series fits Debian's runtime (ABI 14).
add_library(grammars STATIC)
target_compile_options(grammars PRIVATE -w)
target_link_libraries(grammars PUBLIC tree-sitter::static)

# grammar(LANGUAGE VERSION SHA256 FOLDER...), where each FOLDER of the package holds a parser.c.
function(grammar language version sha256)
  npm_package(tree-sitter-${language} ${version} ${sha256})
  foreach(name ${ARGN})
    set(folder "${tree-sitter-${language}_DIR}/${name}")
    file(GLOB files "${folder}/*.c")
    target_sources(grammars PRIVATE ${files})
    set_source_files_properties(${files} PROPERTIES INCLUDE_DIRECTORIES "${folder}")
  endforeach()
endfunction()

grammar(c 0.23.4 31f07c7c29748a2cf93ac1e0e1363324689f5ebf39c5b012081cb677a1392f5a src)
grammar(java 0.23.5 6b6c1b62605f9d8bb80efd2ebe5951a87b182faafa3eeb67c460a667818551b6 src)
grammar(javascript 0.23.1 90e80b25a67517a4daf6ad751557bee21efbda7b7a5a554897933245d1734398 src)
grammar(python 0.23.6 aab5b860d93dbf84b37fed532f7dacc0468ede5387d0c74911d68f964287662a src)
grammar(ruby 0.23.1 1f0f0c100e31ddf650962ebb1f1fb8420bdbabccd49582f6e731ea7478db639d src)
grammar(typescript 0.23.2 0fdf63c35930a75885145d75ee63cb879da2d49db9bfe454bd8e60b08ba778a1 typescript/src tsx/src)
