# Installing, uninstalling and the kit. Included by the Makefile.

# The names of the GNU standards work too. A relative folder, such as lib64, is under the prefix.
prefix ?= /usr/local
PREFIX ?= $(prefix)
LIBDIR ?= $(or $(libdir),$(if $(exec_prefix),$(exec_prefix)/)lib)
BINDIR ?= $(or $(bindir),$(if $(exec_prefix),$(exec_prefix)/)bin)
INCLUDEDIR ?= $(or $(includedir),include)
MANDIR ?= $(or $(mandir),$(or $(datarootdir),share)/man)

quoted = '$(subst ','\'',$(1))'
INSTALLER = $(foreach name,DESTDIR PREFIX LIBDIR INCLUDEDIR BINDIR MANDIR BUILD TRIPLE VERSION ARCHIVE SHARED \
  SHARED_FILE SONAME IMPORT_LIB THREAD_LIBS EXE,$(name)=$(call quoted,$($(name)))) sh packaging/install.sh
LIBRARIES := $(STATIC) $(addprefix $(BUILD)/,$(SHARED)) include/dungeon.h

.PHONY: install install-lib install-command uninstall sdk

# As with `make`, another target gets the command only if it is asked for.
install: install-lib $(if $(TARGET),,install-command)
install-command: $(COMMAND)
	@$(INSTALLER) command
install-lib: $(LIBRARIES)
	@$(INSTALLER) library
uninstall:
	@$(INSTALLER) uninstall
sdk: $(LIBRARIES)
	@$(INSTALLER) kit
