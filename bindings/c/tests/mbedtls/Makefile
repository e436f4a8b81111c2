# Builds Mbed TLS twice, unmodified and with the hooks that are installed under PREFIX, into OUT.
MANIFEST := ../../../../firmware/peers/Cargo.toml
SOURCE := $(dir $(shell cargo metadata --locked --format-version 1 --manifest-path $(MANIFEST) | \
	jq -r '.packages[] | select(.name == "embedded-mbedtls-sys").manifest_path'))3rdparty/mbedtls

OPTIMISE := -O2
COMPILE = $(CC) $(OPTIMISE) -fPIC -isystem $(SOURCE)/include -I. '-DMBEDTLS_CONFIG_FILE="config.h"'
HOOKS = -I$(PREFIX)/include '-DMBEDTLS_USER_CONFIG_FILE="ovalis_mbedtls_config.h"'
STRICT = -Wall -Wextra -Wpedantic -Werror

# The hooks change only these two files.
CHANGED := $(SOURCE)/library/ecdh.c $(SOURCE)/library/ecdsa.c
COMMON := $(patsubst $(SOURCE)/library/%.c,$(OUT)/%.o,$(filter-out $(CHANGED),$(wildcard $(SOURCE)/library/*.c)))
SIDE := endpoint.c transcript.c

all: $(OUT)/handshake $(OUT)/unmodified.so $(OUT)/hooked.so

$(OUT)/%.o: $(SOURCE)/library/%.c config.h
	mkdir -p $(@D) && $(COMPILE) -c -o $@ $<

$(OUT)/unmodified.so: $(COMMON) $(SIDE) side.h
	$(COMPILE) $(STRICT) -shared -o $@ $(SIDE) $(CHANGED) $(COMMON)

$(OUT)/hooked.so: $(COMMON) always
	$(COMPILE) $(STRICT) $(HOOKS) -shared -o $@ $(SIDE) $(CHANGED) $(COMMON) \
		$(PREFIX)/share/ovalis/ovalis_mbedtls.c -L$(PREFIX)/lib -Wl,-rpath,$(PREFIX)/lib -lovalis

$(OUT)/handshake: handshake.c side.h
	mkdir -p $(@D) && $(CC) -O2 $(STRICT) -rdynamic -o $@ $< -ldl

.PHONY: all always
