# `make wasm` builds the ES module's folder, and `make playground` the page. Included by the Makefile.

WASM := wasm32-unknown-unknown

.PHONY: wasm playground
wasm: $(addprefix build/wasm/dungeon.,wasm mjs d.mts)
playground: wasm build/playground.html

build/wasm/dungeon.wasm: $(SOURCES)
	@mkdir -p $(@D)
	$(CARGO) rustc --release --lib --target $(WASM) $(CARGOFLAGS) --crate-type cdylib -- -Cstrip=symbols
	cp '$(CARGO_TARGET_DIR)/$(WASM)/release/dungeon.wasm' $@
build/wasm/dungeon.%: bindings/wasm/dungeon.%
	@mkdir -p $(@D)
	cp $< $@

build/playground.html: build/wasm/dungeon.wasm bindings/wasm/dungeon.mjs $(wildcard bindings/playground/*)
	sh bindings/playground/build.sh $< >$@
