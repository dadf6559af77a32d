# Installing and uninstalling. Included by the Makefile.

# Windows looks for a DLL beside programs.
SHAREDDIR := $(if $(IMPORT_LIB),$(BINDIR),$(LIBDIR))
# A relative LIBDIR, such as lib64, is under the prefix.
under_prefix = $(if $(filter /%,$(firstword $(1))),$(1),$(PREFIX)/$(1))
override LIBDIR := $(call under_prefix,$(LIBDIR))
override INCLUDEDIR := $(call under_prefix,$(INCLUDEDIR))
override SHAREDDIR := $(call under_prefix,$(SHAREDDIR))
LIB := $(DESTDIR)$(LIBDIR)
LINKS := $(if $(SONAME),$(SONAME) $(SHARED))
CMAKE_FILES := dungeon-config.cmake dungeon-config-version.cmake
FILL_IN = sed $(foreach name,PREFIX LIBDIR INCLUDEDIR SHAREDDIR SHARED_FILE VERSION MAJOR THREAD_LIBS,-e 's|@$(name)@|$($(name))|g')

BIN := $(DESTDIR)$(call under_prefix,$(BINDIR))
MAN := $(DESTDIR)$(call under_prefix,$(MANDIR))/man1

.PHONY: install install-lib install-command uninstall

# As with `make`, another target gets the command only if it is asked for.
install: install-lib $(if $(TARGET),,install-command)

install-command: $(COMMAND)
	install -d '$(BIN)' '$(MAN)'
	install -m 755 $(COMMAND) '$(BIN)/dungeon-solve$(EXE)'
	install -m 644 crates/solve/dungeon-solve.1 '$(MAN)'

install-lib: static shared include/dungeon.h
	install -d '$(DESTDIR)$(INCLUDEDIR)' '$(DESTDIR)$(SHAREDDIR)' '$(LIB)/pkgconfig' '$(LIB)/cmake/dungeon'
	install -m 644 include/dungeon.h '$(DESTDIR)$(INCLUDEDIR)'
	install -m 644 $(STATIC) $(addprefix $(BUILD)/,$(IMPORT_LIB)) '$(LIB)'
	install -m 755 $(BUILD)/$(SHARED) '$(DESTDIR)$(SHAREDDIR)/$(SHARED_FILE)'
	$(if $(findstring -apple-,$(TRIPLE)),install_name_tool -id '$(LIBDIR)/$(SONAME)' '$(LIB)/$(SHARED_FILE)')
	$(foreach link,$(LINKS),ln -sf $(SHARED_FILE) '$(LIB)/$(link)' &&) true
	@umask 022 && $(FILL_IN) packaging/dungeon.pc.in >'$(LIB)/pkgconfig/dungeon.pc'
	@umask 022 && $(foreach file,$(CMAKE_FILES),$(FILL_IN) packaging/$(file).in >'$(LIB)/cmake/dungeon/$(file)' &&) true

uninstall:
	rm -f '$(BIN)/dungeon-solve$(EXE)' '$(MAN)/dungeon-solve.1'
	rm -f '$(DESTDIR)$(INCLUDEDIR)/dungeon.h' '$(DESTDIR)$(SHAREDDIR)/$(SHARED_FILE)' \
	  $(foreach file,libdungeon.a $(IMPORT_LIB) $(LINKS) pkgconfig/dungeon.pc $(addprefix cmake/dungeon/,$(CMAKE_FILES)),'$(LIB)/$(file)')
	if [ -d '$(LIB)/cmake/dungeon' ]; then rmdir '$(LIB)/cmake/dungeon'; fi
