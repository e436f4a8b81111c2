// Botan 3, and Botan 2 for RSA. Signers and verifiers are kept between calls, and randomness comes
// from System_RNG, since AutoSeeded_RNG is far slower.
#include <botan/build.h>
#include <botan/ec_group.h>
#include <botan/ecdh.h>
#include <botan/ecdsa.h>
#include <botan/pubkey.h>
#include <botan/rsa.h>
#include <botan/system_rng.h>
#if BOTAN_VERSION_MAJOR == 3
#include <botan/bigint.h>
#include <botan/ed25519.h>
#include <botan/ed448.h>
#include <botan/x25519.h>
#include <botan/x448.h>
#endif

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "peer.h"

namespace {

using namespace Botan;
using std::make_unique;
using std::unique_ptr;

struct State {
    const setup *given;
    std::string padding;
    unique_ptr<EC_Group> group;
    unique_ptr<Private_Key> signing_key, agreement_key;
    unique_ptr<PK_Signer> signer;
    unique_ptr<PK_Verifier> verifier;
    unique_ptr<PK_Key_Agreement> agreement;
};

size_t write(const auto &result, uint8_t *out) {
    std::copy(result.begin(), result.end(), out);
    return result.size();
}

void load_keys(State &s) {
    const bytes key = s.given->secret_key;
    const secure_vector<uint8_t> secret(key.data, key.data + key.len);
    if (s.given->algorithm == ALGORITHM_RSA) {
        s.padding = BOTAN_VERSION_MAJOR == 3 ? "PKCS1v15(SHA-256)" : "EMSA3(SHA-256)";
        s.signing_key = make_unique<RSA_PrivateKey>(AlgorithmIdentifier(), secret);
    }
#if BOTAN_VERSION_MAJOR == 3
    if (s.given->algorithm == ALGORITHM_EC) {
        std::string name = s.given->name;
        if (name.starts_with("brainpoolP")) name.erase(9, 1);
        s.padding = "SHA-" + std::to_string(8 * s.given->hash_len);
        s.group = make_unique<EC_Group>(EC_Group::from_name(name));
        const EC_Scalar scalar(*s.group, secret);
        s.signing_key = make_unique<ECDSA_PrivateKey>(*s.group, scalar);
        s.agreement_key = make_unique<ECDH_PrivateKey>(*s.group, scalar);
    } else if (s.given->algorithm == ALGORITHM_EDDSA) {
        s.padding = "Pure";
        if (key.len == 32) s.signing_key = make_unique<Ed25519_PrivateKey>(Ed25519_PrivateKey::from_seed(secret));
        else s.signing_key = make_unique<Ed448_PrivateKey>(secret);
    } else if (s.given->algorithm == ALGORITHM_XDH) {
        if (key.len == 32) s.agreement_key = make_unique<X25519_PrivateKey>(std::span<const uint8_t>(secret));
        else s.agreement_key = make_unique<X448_PrivateKey>(secret);
    }
#endif
}

unique_ptr<Public_Key> load_public(const State &s [[maybe_unused]], bytes key) {
    const std::vector<uint8_t> encoded(key.data, key.data + key.len);
#if BOTAN_VERSION_MAJOR == 3
    if (s.group) return make_unique<ECDSA_PublicKey>(*s.group, EC_AffinePoint(*s.group, encoded));
    if (key.len == 32) return make_unique<Ed25519_PublicKey>(encoded);
    if (key.len == 57) return make_unique<Ed448_PublicKey>(encoded);
#endif
    return make_unique<RSA_PublicKey>(AlgorithmIdentifier(), encoded);
}

void *open_peer(const setup *given) try {
    auto s = make_unique<State>();
    s->given = given;
    load_keys(*s);
    if (s->signing_key) {
        s->signer = make_unique<PK_Signer>(*s->signing_key, system_rng(), s->padding);
        s->verifier = make_unique<PK_Verifier>(*s->signing_key, s->padding);
    }
    if (s->agreement_key) s->agreement = make_unique<PK_Key_Agreement>(*s->agreement_key, system_rng(), "Raw");
    return s->signer || s->agreement ? s.release() : nullptr;
} catch (const std::exception &) {
    return nullptr;
}

size_t sign(void *state, bytes message, uint8_t *out) {
    return write(static_cast<State *>(state)->signer->sign_message(message.data, message.len, system_rng()), out);
}

int verify(void *state, bytes key, bytes message, bytes signature) {
    const auto &s = *static_cast<State *>(state);
    const auto other = load_public(s, key);
    return PK_Verifier(*other, s.padding).verify_message(message.data, message.len, signature.data, signature.len);
}

int verify_kept(void *state, bytes message, bytes signature) {
    return static_cast<State *>(state)->verifier->verify_message(message.data, message.len, signature.data,
                                                                 signature.len);
}

size_t derive(void *state, bytes key, uint8_t *out) {
    return write(static_cast<State *>(state)->agreement->derive_key(0, key.data, key.len).bits_of(), out);
}

}  // namespace

extern "C" const struct peer peer = {open_peer, sign, verify, verify_kept, derive};
