# Each C peer becomes a shared object of its own, so that their symbols cannot clash.
OUT := ../target/peers
FLAGS := -O2 -Wall -Wextra -Werror -fPIC -shared

PEERS := openssl nettle wolfssl sodium mbedtls gcrypt botan2 botan3 crypto_mb
all: $(PEERS:%=$(OUT)/%.so)

LIBS_openssl := -lcrypto
LIBS_nettle := -lhogweed -lnettle -lgmp
LIBS_wolfssl := -lwolfssl
LIBS_sodium := -lsodium
LIBS_mbedtls := -lmbedcrypto
LIBS_gcrypt := -lgcrypt

$(OUT)/%.so: %.c peer.h openssl_hash.h | $(OUT)
	$(CC) $(FLAGS) -o $@ $< $(LIBS_$*)

$(OUT)/botan2.so: botan.cpp peer.h | $(OUT)
	$(CXX) $(FLAGS) -std=c++20 -Wno-deprecated-declarations -isystem /usr/include/botan-2 -o $@ $< -lbotan-2

BOTAN := $(OUT)/botan-source
$(OUT)/botan3.so: botan.cpp peer.h $(BOTAN)/libbotan-3.a
	$(CXX) $(FLAGS) -std=c++20 -Wno-deprecated-declarations -isystem $(BOTAN)/build/include/public -o $@ $< $(BOTAN)/libbotan-3.a

# Every tuned curve and hash implementation that the rows can use, and nothing else.
CURVES := secp192r1 secp224r1 secp256r1 secp384r1 secp521r1 secp256k1 \
	brainpool256r1 brainpool384r1 brainpool512r1
MODULES := ecdsa ecdh ed25519 ed448 x25519 x448 rsa emsa_pkcs1 system_rng cpuid \
	sha2_32 sha2_32_x86 sha2_32_avx2 sha2_64 sha2_64_avx2 $(CURVES:%=pcurves_%)
CRATE = $(shell cargo metadata --locked --format-version 1 | \
	jq -r '.packages[] | select(.name == "botan-src") | .manifest_path')

$(BOTAN)/libbotan-3.a:
	mkdir -p $(BOTAN)
	tar -xf $(dir $(CRATE))vendor/Botan-*.tar.xz -C $(BOTAN) --strip-components=1
	cd $(BOTAN) && python3 configure.py --minimized-build --amalgamation --build-targets=static \
		--without-documentation --extra-cxxflags=-fPIC --enable-modules=$(shell echo $(MODULES) | tr ' ' ,)
	$(MAKE) -C $(BOTAN) libs

INTEL := $(OUT)/crypto_mb-wheels
$(OUT)/crypto_mb.so: crypto_mb.c peer.h openssl_hash.h $(INTEL)/unpacked
	$(CC) $(FLAGS) -isystem $(INTEL)/*/data/include/aggregator -o $@ $< $(INTEL)/*/data/lib/libcrypto_mb.a -lcrypto

$(INTEL)/unpacked: crypto_mb.txt
	rm -rf $(INTEL)
	python3 -m pip download --quiet --no-deps --only-binary :all: --require-hashes -r $< --dest $(INTEL)
	unzip -qq '$(INTEL)/*.whl' -d $(INTEL)
	touch $@

$(OUT):
	mkdir -p $@
