# What `cmake --install` and CPack put together. The tools find each other beside the front command, so the tree can move.
include(GNUInstallDirs)
set(shared "${CMAKE_INSTALL_DATADIR}")

install(TARGETS understudy understudy-record understudy-synthesize understudy-verify understudy-prove)
install(FILES adapters/shims/cpp/understudy.hpp TYPE INCLUDE)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES "${typescript_DIR}/LICENSE.txt" TYPE DOC RENAME LICENSE.typescript)
install(DIRECTORY packaging/schemas packaging/ci DESTINATION "${shared}/understudy" USE_SOURCE_PERMISSIONS)
install(FILES packaging/completion.bash DESTINATION "${shared}/bash-completion/completions" RENAME understudy)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "understudy maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "shows that new code does what the old code did")
set(CPACK_PACKAGE_DESCRIPTION
  "Records a legacy program into a checksummed bundle, and checks a replacement against it.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3, ruby, nodejs, default-jdk-headless, gcc, git, graphviz")
include(CPack)
