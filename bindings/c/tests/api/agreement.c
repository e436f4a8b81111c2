#include "check.h"

// RFC 7027, A.1, and RFC 7748, 6.1 and 6.2.
static const struct {
    const char *curve, *secret, *peer, *shared;
} EXAMPLES[] = {
    {"brainpoolP256r1", "81db1ee100150ff2ea338d708271be38300cb54241d79950f77b063039804f1d",
     "048d2d688c6cf93e1160ad04cc4429117dc2c41825e1e9fca0addd34e6f1b39f"
     "7b990c57520812be512641e47034832106bc7d3e8dd0e4c7f1136d7006547cec"
     "6a",
     "89afc39d41d3b327814b80940b042590f96556ec91e6ae7939bce31f3a18bf2b"},
    {"Curve25519", "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a",
     "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f",
     "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742"},
    {"Curve448",
     "9a8f4925d1519f5775cf46b04b5800d4ee9ee8bae8bc5565d498c28dd9c9baf5"
     "74a9419744897391006382a6f127ab1d9ac2d8c0a598726b",
     "3eb7a829b0cd20f5bcfc0b599b6feccf6da4627107bdb0d4f345b43027d8b972"
     "fc3e34fb4232a13ca706dcb57aec3dae07bdc1c67bf33609",
     "07fff4181ac6cc95ec1c16a94a0f74d12da232ce40a77552281d282bb60c0b56"
     "fd2464c335543936521c24403085d59a449a5037514a879d"},
};

// The cofactor of K-233 is 4, so the key 1 with it is the key 4 without.
static void cofactor(void) {
    const ovalis_curve *curve = ovalis_curve_k233();
    ovalis_private_key one = private_key(curve, "01"), four = private_key(curve, "04"),
                       other = new_key(curve);
    ovalis_public_key peer = public_half(&other);
    buffer with, without;
    OUTPUT(with, ovalis_derive_cofactor, &one, &peer);
    OUTPUT(without, ovalis_derive, &four, &peer);
    CHECK(same(with, without));
}

// GEC 2's example on secp160r1.
static void mqv(void) {
    const ovalis_curve *curve = ovalis_curve_secp160r1();
    ovalis_private_key key = private_key(curve, "aa374ffc3ce144e6b073307972cb6d57b2a4e982");
    ovalis_private_key ephemeral = private_key(curve, "149ec7ea3a220a887619b3f9e5b4ca51c7d1779c");
    ovalis_public_key peer = public_key(curve, "0349b41e0e9c0369c2328739d90f63d56707c6e5bc");
    ovalis_public_key theirs = public_key(curve, "02706e5d6e1f640c6e9c804e75dbc14521b1e5f3b5");
    buffer shared;
    OUTPUT(shared, ovalis_derive_mqv, &key, &ephemeral, &peer, &theirs);
    CHECK(same(shared, hex("5a6955cefdb4e43255fb7fcf718611e4df8e05ac")));
}

void test_agreement(void) {
    for (size_t i = 0; i < COUNT(EXAMPLES); i++) {
        const ovalis_curve *curve = curve_named(EXAMPLES[i].curve);
        buffer entropy = hex(EXAMPLES[i].secret), shared;
        ovalis_random random = {replay, &entropy};
        ovalis_private_key key;
        ovalis_public_key peer = public_key(curve, EXAMPLES[i].peer);
        OK(ovalis_private_key_generate(&key, curve, 0, &random));
        OUTPUT(shared, ovalis_derive, &key, &peer);
        CHECK(same(shared, hex(EXAMPLES[i].shared)));
        GIVES(OVALIS_RANDOMNESS, ovalis_private_key_generate(&key, curve, 0, &random));
    }
    cofactor();
    mqv();
}
