# Installs a file that names other installed files. It is filled in while installing, since
# `cmake --install --prefix` may only then say where they go.
function(satin_install_configured template destination name)
  install(CODE "
    get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}\" ABSOLUTE)
    get_filename_component(bin [[${CMAKE_INSTALL_BINDIR}]] ABSOLUTE BASE_DIR \"\${prefix}\")
    get_filename_component(doc [[${CMAKE_INSTALL_DOCDIR}]] ABSOLUTE BASE_DIR \"\${prefix}\")
    get_filename_component(libexec [[${CMAKE_INSTALL_LIBEXECDIR}/satin]] ABSOLUTE BASE_DIR \"\${prefix}\")
    file(READ [[${PROJECT_SOURCE_DIR}/${template}]] text)
    foreach(folder bin doc libexec)
      string(REPLACE \"@\${folder}@\" \"\${\${folder}}\" text \"\${text}\")
    endforeach()
    message(STATUS \"Installing: \$ENV{DESTDIR}\${prefix}/${destination}/${name}\")
    file(WRITE \"\$ENV{DESTDIR}\${prefix}/${destination}/${name}\" \"\${text}\")
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES \"\${prefix}/${destination}/${name}\")")
endfunction()

# systemd, kmod and udev look in lib, whatever the folder for libraries is called.
satin_install_configured(systemd/system.service.in lib/systemd/system satin.service)
satin_install_configured(systemd/user.service.in lib/systemd/user satin.service)
satin_install_configured(config/modprobe.conf.in lib/modprobe.d satin.conf)
install(FILES config/modules-load.conf DESTINATION lib/modules-load.d RENAME satin.conf)
install(FILES config/70-satin.rules DESTINATION lib/udev/rules.d)
install(PROGRAMS config/load-loopback DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/satin)

install(FILES config/satin.toml LICENSE README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})
