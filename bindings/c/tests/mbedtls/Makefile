# Builds into OUT the test programs, and Mbed TLS in these forms. Ovalis is installed under PREFIX.
#   unmodified.so
#   hooked.so, hooked-checked.so    with the hooks; the second has the fault checks
#   driver.so                       with the driver, and without its own curves and RSA
#   layered.so                      with the driver and its fault checks, in front of its own code
#   restartable.so                  with the driver, every default, and MBEDTLS_ECP_RESTARTABLE
#   version-4.so                    version 4 as it is installed under MBEDTLS_4, with the driver
SOURCE := $(shell source/locate)
OPTIMISE := -O0
# The benchmark empties this, and so has the usual generators.
TESTING := -DMBEDTLS_PSA_CRYPTO_EXTERNAL_RNG

FLAGS = $(OPTIMISE) $(TESTING) -fPIC
CONFIGURED = -isystem $(SOURCE)/include -I. '-DMBEDTLS_CONFIG_FILE="config.h"'
COMPILE = $(CC) $(FLAGS) $(CONFIGURED)
STRICT = -Wall -Wextra -Wpedantic -Werror -I$(PREFIX)/include
OVALIS = -L$(PREFIX)/lib -Wl,-rpath,$(PREFIX)/lib -lovalis
PSA = $(PREFIX)/share/ovalis/psa
HOOKS = $(PREFIX)/share/ovalis/ovalis_mbedtls.c

LIBRARY := $(patsubst $(SOURCE)/library/%.c,$(OUT)/%.o,$(wildcard $(SOURCE)/library/*.c))
library_without = $(filter-out $(patsubst %,$(OUT)/%.o,$(1)),$(LIBRARY))
HEADERS := $(wildcard *.h ../psa/*.h)

all: $(addprefix $(OUT)/,handshake hooks compare families wiping) \
	$(patsubst %,$(OUT)/%.so,unmodified hooked hooked-checked driver layered)

$(OUT)/%.o: $(SOURCE)/library/%.c config.h tls_config.h
	mkdir -p $(@D) && $(COMPILE) -c -o $@ $<

$(OUT)/unmodified.so: endpoint.c transcript.c ../psa/perform.c $(LIBRARY) $(HEADERS)
	$(COMPILE) $(STRICT) -shared -o $@ $(filter-out %.h,$^)

# The hooks change only two files.
$(OUT)/hooked.so: CHOICES = $(if $(TESTING),-Xlinker --wrap=ovalis_random_os)
$(OUT)/hooked-checked.so: CHOICES = -DOVALIS_FAULT_CHECKS -DOVALIS_MBEDTLS_RANDOM=test_random
$(OUT)/hooked.so $(OUT)/hooked-checked.so: $(LIBRARY) always
	$(COMPILE) $(STRICT) $(CHOICES) '-DMBEDTLS_USER_CONFIG_FILE="ovalis_mbedtls_config.h"' -shared \
		-o $@ endpoint.c transcript.c $(HOOKS) $(SOURCE)/library/ecdh.c $(SOURCE)/library/ecdsa.c \
		$(call library_without,ecdh ecdsa) $(OVALIS)

# By Mbed TLS's own CMake project.
$(OUT)/restartable.so: CHOICES = -DRESTARTABLE=ON
$(OUT)/driver.so $(OUT)/restartable.so: %.so: always
	cmake -S ../psa -B $* -DMBEDTLS_SOURCE=$(SOURCE) -DCMAKE_PREFIX_PATH=$(PREFIX) \
		-DOVALIS_PSA_DIR=$(PSA) '-DCMAKE_C_FLAGS=$(FLAGS)' $(CHOICES) >/dev/null
	+cmake --build $* >/dev/null
	cp $*/libdriver.so $@

# As the manual says to do without CMake.
$(OUT)/layered.so: $(LIBRARY) always
	sed '/^#include "psa_crypto_driver_wrappers_no_static.h"/a #include "ovalis_psa_dispatch.h"' \
		$(SOURCE)/library/psa_crypto.c >$(OUT)/psa_crypto.c
	$(COMPILE) $(STRICT) -DOVALIS_FAULT_CHECKS -I$(SOURCE)/library -I$(PSA) -shared -o $@ endpoint.c \
		../psa/perform.c $(OUT)/psa_crypto.c $(PSA)/*.c $(call library_without,psa_crypto) $(OVALIS)

# It comes compiled, so the linker sends its core's calls for the built-in code to the driver.
REPLACED := ecp_import_key:import_key rsa_import_key:import_key ecp_generate_key:generate_key \
	ecp_export_public_key:export_public_key rsa_export_public_key:export_public_key \
	ecdsa_sign_hash:sign_hash rsa_sign_hash:sign_hash ecdsa_verify_hash:verify_hash \
	rsa_verify_hash:verify_hash key_agreement_ecdh:key_agreement \
	asymmetric_encrypt:asymmetric_encrypt asymmetric_decrypt:asymmetric_decrypt
replace = -Wl,--wrap=mbedtls_psa_$(word 1,$(1)),--defsym=__wrap_mbedtls_psa_$(word 1,$(1))=ovalis_psa_$(word 2,$(1))
$(OUT)/version-4.so: always
	$(CC) -fPIC -isystem $(MBEDTLS_4)/include -I. $(STRICT) -shared -o $@ endpoint.c ../psa/perform.c \
		../psa/version_4.c $(PSA)/*.c -Wl,--exclude-libs=ALL,--wrap=psa_generate_random \
		$(patsubst %,-DPSA_WANT_ECC_SECP_%,R1_192 R1_224 K1_192) \
		$(foreach pair,$(REPLACED),$(call replace,$(subst :, ,$(pair)))) \
		$(patsubst %,$(MBEDTLS_4)/lib/lib%.a,mbedtls mbedx509 tfpsacrypto) $(OVALIS)

PROGRAM = mkdir -p $(@D) && $(COMPILE) $(STRICT) -rdynamic -o $@ $(filter %.c,$^) -ldl
$(OUT)/handshake $(OUT)/hooks: $(OUT)/%: %.c harness.c $(HEADERS)
	$(PROGRAM)

$(OUT)/compare: $(addprefix ../psa/,compare.c compare_ecc.c compare_rsa.c requests.c) harness.c $(HEADERS)
	$(PROGRAM)

$(OUT)/families: ../psa/families.c ../psa/requests.c harness.c $(HEADERS)
	$(PROGRAM) -lcrypto $(OVALIS)

$(OUT)/wiping: ../psa/wiping.c ../psa/requests.c harness.c $(HEADERS)
	$(PROGRAM)

.PHONY: all always
