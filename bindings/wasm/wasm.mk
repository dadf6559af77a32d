# `make wasm` builds the ES module's folder, and `make playground` the page. Included by the Makefile.

WASM := wasm32-unknown-unknown

.PHONY: wasm playground
wasm: $(addprefix build/wasm/dungeon.,wasm mjs d.mts)
playground: wasm build/playground.html

build/wasm/dungeon.wasm: $(SOURCES)
	@mkdir -p $(@D)
	$(MAKE) TARGET=$(WASM) BUILD=build/$(WASM) CROSS= LDFLAGS= shared
	cp build/$(WASM)/dungeon.wasm $@
build/wasm/dungeon.%: bindings/wasm/dungeon.%
	@mkdir -p $(@D)
	cp $< $@

build/playground.html: build/wasm/dungeon.wasm bindings/wasm/dungeon.mjs $(wildcard bindings/playground/*)
	sh bindings/playground/build.sh $< >$@
