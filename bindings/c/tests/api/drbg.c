#include "check.h"

// NIST's CAVP, without reseeding: the first case of each that has every input.
static const struct example {
    const char *seed, *personalization, *additional[2], *second_output;
} HMAC_SHA256 = {"5d3286bc53a258a53ba781e2c4dcd79a790e43bbe0e89fb3eed39086be34174b"
                 "c5422294b7318952ace7055ab7570abf",
                 "2dba094d008e150d51c4135bb2f03dcde9cbf3468a12908a1b025c120c985b9d",
                 {"793a7ef8f6f0482beac542bb785c10f8b7b406a4de92667ab168ecc2cf7573c6",
                  "2238cdb4e23d629fe0c2a83dd8d5144ce1a6229ef41dabe2a99ff722e510b530"},
                 "d04678198ae7e1aeb435b45291458ffde0891560748b43330eaf866b5a6385e7"
                 "4c6fa5a5a44bdb284d436e98d244018d6acedcdfa2e9f499d8089e4db86ae89a"
                 "6ab2d19cb705e2f048f97fb597f04106a1fa6a1416ad3d859118e079a0c319eb"
                 "95686f4cbcce3b5101c7a0b010ef029c4ef6d06cdfac97efb9773891688c37cf"},
  HASH_SHA256 = {"68c43a008fe46a823d260a9d7fa388fb9e401f0197e7e758a744b4babb3f4651"
                 "eb6825777856331884aaf3751b3e4006",
                 "23ce0d32cbf2d26467f0d62acff1a3acbaa6d2746dc3ee7aa9d32c880788afc8",
                 {"a31b9f13b58d4fa2f8d8ac42b62a207ff647339a146bd8b268b33d4aff57adbd",
                  "d34fc6504eca4b568193c75357b0d3821a48c77ff80d6dbd21c6cf045ff489cf"},
                 "abb4ecbacd4e8fa943c7221aed433861c3b203232657ec4c417d021f905d911d"
                 "b1058ff1e11e272232482ec96bae7cb4efc135502dbe41724077077f6de79b71"
                 "3670c385d04644e1281c3e582e0016255abbe5f8c06d0de57160559f0c08f7fb"
                 "5be3563c649966190f8d3261364447537de2c7371c6e8c308933d27145bf90ab"},
  CTR_AES_128 = {"cae48dd80d298103ef1ec0bf1bb96270d827f91613e0b47f",
                 "cc928f3d2df31a29f4e444f3df08be21",
                 {"7eaa1bbec79393a7f4a8227b691ecb68", "6869c6c7b9e6653b3977f0789e94478a"},
                 "920132cd284695b868b5bc4b703afea4d996624a8f57e9fbf5e793b509cb15b4"
                 "beaf702dac28712d249ae75090a91fd35775294bf24ddebfd24e45d13f4a1748"},
  CTR_AES_256_DIRECT = {"0dd4d80062ecc0f359efbe7723020be9b88b550fe74088094069e74428395856"
                        "f63eed4f5b0e7d1e006f0eaff74f638c",
                        "d2aa2ccd4bc6537e51f6550ab6d6294547bef3e971a7f128e4436f957de9982c"
                        "93ee22110b0e40ab33a7d3dfa22f599d",
                        {"0b081bab6c74d86b4a010e2ded99d14e0c9838f7c3d69afd64f1b66377d95cdc"
                         "b7f6ec5358e3516034c3339ced7e1638",
                         "ca818f938ae0c7f4f507e4cfec10e7baf51fe34b89a502f754d2d2be7395120f"
                         "e1fb013c67ac2500b3d17b735da09a6e"},
                        "6808268b13e236f642c06deba2494496e7003c937ebf6f7cb7c92104ea090f18"
                        "484aa075560d7844a06eb559948c93b26ae40f2db98ecb53ad593eb4c78f82b1"};

// The samples that the health tests take at start-up, and then the seed.
static buffer samples(buffer seed) {
    buffer all = room(1024 + seed.len);
    for (size_t i = 0; i < 1024; i++)
        all.data[i] = (uint8_t)i;
    memcpy(all.data + 1024, IN(seed));
    return all;
}

#define CHECK_EXAMPLE(example, start, mechanism, flags)                                            \
    do {                                                                                           \
        ovalis_drbg drbg;                                                                          \
        buffer noise = samples(hex(example.seed));                                                 \
        ovalis_seeding seeding = {sizeof seeding, &(ovalis_random){replay, &noise}, 64, 0,         \
                                  view(hex(example.personalization))};                             \
        OK(start(&drbg, mechanism, flags, &seeding));                                              \
        check_output(&drbg, &example);                                                             \
    } while (0)

static void check_output(ovalis_drbg *drbg, const struct example *example) {
    buffer expected = hex(example->second_output), out = room(expected.len);
    for (size_t i = 0; i < 2; i++) {
        buffer additional = hex(example->additional[i]);
        OK(ovalis_drbg_generate(drbg, IN(additional), IN(out)));
    }
    CHECK(same(out, expected));
    // The source has run dry.
    GIVES(OVALIS_RANDOMNESS, ovalis_drbg_reseed(drbg, NULL, 0));
    GIVES(OVALIS_RANDOMNESS, ovalis_drbg_generate(drbg, NULL, 0, IN(out)));
}

static int counted(void *calls, uint8_t *out, size_t len) {
    ++*(int *)calls;
    return ovalis_random_os()->fill(NULL, out, len);
}

static int stuck(void *context, uint8_t *out, size_t len) {
    (void)context;
    memset(out, 7, len);
    return 0;
}

// How often ten requests go to the source.
static int count_reseeds(uint32_t flags, uint32_t interval) {
    int calls = 0;
    ovalis_drbg drbg;
    uint8_t byte;
    ovalis_seeding seeding = {sizeof seeding, &(ovalis_random){counted, &calls}, 32, interval, {0}};
    OK(ovalis_drbg_start_ctr(&drbg, ovalis_cipher_aes_192(), flags, &seeding));
    calls = 0;
    for (int i = 0; i < 10; i++)
        CHECK(ovalis_drbg_fill(&drbg, &byte, 1) == 0);
    return calls;
}

void test_drbg(void) {
    const ovalis_hash *hash = ovalis_hash_sha256();
    CHECK_EXAMPLE(HMAC_SHA256, ovalis_drbg_start_hmac, hash, 0);
    CHECK_EXAMPLE(HASH_SHA256, ovalis_drbg_start_hash, hash, 0);
    CHECK_EXAMPLE(CTR_AES_128, ovalis_drbg_start_ctr, ovalis_cipher_aes_128(), 0);
    CHECK_EXAMPLE(CTR_AES_256_DIRECT, ovalis_drbg_start_ctr, ovalis_cipher_aes_256(),
                  OVALIS_NO_DERIVATION);
    CHECK(count_reseeds(0, 0) == 0 && count_reseeds(0, 3) == 3);
    CHECK(count_reseeds(OVALIS_PREDICTION_RESISTANCE, 0) == 10);

    ovalis_drbg drbg, copied;
    ovalis_private_key key;
    ovalis_seeding seeding = {.size = sizeof seeding};
    OK(ovalis_drbg_start_hmac(&drbg, hash, 0, &seeding));
    OK(ovalis_private_key_generate(&key, ovalis_curve_p256(), 0,
                                   &(ovalis_random){ovalis_drbg_fill, &drbg}));
    copied = drbg;
    GIVES(OVALIS_EMPTY, ovalis_drbg_generate(&copied, NULL, 0, room(1).data, 1));
    GIVES(OVALIS_LEGACY_REQUIRED,
          ovalis_drbg_start_ctr(&drbg, ovalis_cipher_des_ede3(), 0, &seeding));
    GIVES(OVALIS_EMPTY, ovalis_drbg_reseed(&drbg, NULL, 0));
    GIVES(OVALIS_INVALID_PARAMETER,
          ovalis_drbg_start_hash(&drbg, hash, OVALIS_NO_DERIVATION, &seeding));

    seeding.source = &(ovalis_random){stuck, NULL};
    GIVES(OVALIS_INVALID_PARAMETER, ovalis_drbg_start_hmac(&drbg, hash, 0, &seeding));
    seeding.entropy_eighths = 256 + 64;
    GIVES(OVALIS_INVALID_PARAMETER, ovalis_drbg_start_hmac(&drbg, hash, 0, &seeding));
    seeding.entropy_eighths = 8;
    GIVES(OVALIS_RANDOMNESS, ovalis_drbg_start_hmac(&drbg, hash, 0, &seeding));
}
