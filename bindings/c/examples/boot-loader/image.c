// An image has four parts, with no gaps. The first three are hashed, and that digest is signed.
//
//   header          32 bytes of fields, then padding up to the header's size
//   payload         the application
//   protected area  optional: a security counter, a boot record, the vendor's own data
//   trailing area   the digest, the hash of the signer's key, the signature
//
// An area is a magic number, its own whole size, and entries (TLVs). An entry is a type, a length,
// and that many bytes. Those four numbers have 16 bits. All numbers are little-endian.
//
// Nothing is trusted until the signature has been checked. So each byte is read once, in order, and
// what is parsed is the copy that was hashed. A length from the image is only ever compared with
// the bytes that are left, and is added to nothing before that, so no offset can wrap.
#include "image.h"

#include <string.h>

#include "crypto.h"

#define HEADER_MAGIC UINT32_C(0x96f3b83d)

// The offsets of the header's fields. The load address and the version are not used.
enum { MAGIC = 0, HEADER_SIZE = 8, PROTECTED_SIZE = 10, PAYLOAD_SIZE = 12, FLAGS = 16 };
enum { FIELDS_BYTES = 32, PAIR_BYTES = 4, PIECE_BYTES = 256 };
enum { PROTECTED_MAGIC = 0x6908, TRAILING_MAGIC = 0x6907 };
enum { KEY_HASH = 0x01, SHA256 = 0x10, COUNTER = 0x50, BOOT_RECORD = 0x60, FIRST_VENDOR = 0xa0 };

typedef struct {
    const image_slot *slot;
    // at <= end <= slot->size. Within an area, `end` is that area's.
    uint32_t at, end;
    bool is_hashing;
    image_verdict refusal;
} reader;

static uint32_t le16(const uint8_t *bytes) { return bytes[0] | (uint32_t)bytes[1] << 8; }

static uint32_t le32(const uint8_t *bytes) { return le16(bytes) | le16(bytes + 2) << 16; }

// Returns `condition`, and notes the reason if it is false.
static bool require(reader *r, bool condition, image_verdict otherwise) {
    if (!condition)
        r->refusal = otherwise;
    return condition;
}

static bool has(reader *r, uint32_t len) {
    return require(r, len <= r->end - r->at, IMAGE_MALFORMED);
}

// The only function that reads the slot, or moves on in it.
static bool take(reader *r, uint8_t *out, uint32_t len) {
    if (!has(r, len) || !require(r, r->slot->read(r->at, out, len), IMAGE_CHECK_FAILED))
        return false;
    r->at += len;
    return !r->is_hashing || require(r, crypto_hash_update(out, len), IMAGE_CHECK_FAILED);
}

// Takes bytes that matter only to the digest.
static bool pass_over(reader *r, uint32_t len) {
    uint8_t piece[PIECE_BYTES];
    if (!has(r, len))
        return false;
    for (; len > sizeof piece; len -= sizeof piece)
        if (!take(r, piece, sizeof piece))
            return false;
    return take(r, piece, len);
}

// Takes the two numbers that start an area or an entry.
static bool take_pair(reader *r, uint32_t *tag, uint32_t *len) {
    uint8_t pair[PAIR_BYTES];
    if (!take(r, pair, sizeof pair))
        return false;
    *tag = le16(pair);
    *len = le16(pair + 2);
    return true;
}

// Confines the reader to the area that starts here.
static bool enter_area(reader *r, uint32_t magic, uint32_t *size) {
    uint32_t tag;
    if (!take_pair(r, &tag, size) ||
        !require(r, tag == magic && *size >= PAIR_BYTES, IMAGE_MALFORMED) ||
        !has(r, *size - PAIR_BYTES))
        return false;
    r->end = r->at + (*size - PAIR_BYTES);
    return true;
}

static bool leave_area(reader *r) {
    bool is_used_up = r->at == r->end;
    r->end = r->slot->size;
    return require(r, is_used_up, IMAGE_MALFORMED);
}

static bool take_header(reader *r, image_payload *payload, uint32_t *protected_size) {
    uint8_t fields[FIELDS_BYTES];
    if (!take(r, fields, sizeof fields))
        return false;
    payload->offset = le16(fields + HEADER_SIZE);
    payload->size = le32(fields + PAYLOAD_SIZE);
    *protected_size = le16(fields + PROTECTED_SIZE);
    // A flag asks for decryption, decompression or a certain address, or forbids booting.
    return require(r, le32(fields + MAGIC) == HEADER_MAGIC, IMAGE_ABSENT) &&
           require(r, le32(fields + FLAGS) == 0, IMAGE_UNSUPPORTED) &&
           require(r, payload->offset >= sizeof fields, IMAGE_MALFORMED) &&
           pass_over(r, payload->offset - sizeof fields);
}

static bool take_protected_area(reader *r, uint32_t size_in_header, uint32_t *counter) {
    uint32_t size, type, len;
    bool has_counter = false;
    if (!enter_area(r, PROTECTED_MAGIC, &size) ||
        !require(r, size == size_in_header, IMAGE_MALFORMED))
        return false;
    while (r->at < r->end) {
        if (!take_pair(r, &type, &len))
            return false;
        if (type == COUNTER) {
            uint8_t value[4];
            if (!require(r, !has_counter && len == sizeof value, IMAGE_MALFORMED) ||
                !take(r, value, sizeof value))
                return false;
            *counter = le32(value);
            has_counter = true;
        } else {
            // Another type may be a condition for booting, such as a dependency or a device class.
            // MCUboot leaves to vendors the types whose low byte is 0xa0 or more.
            bool is_only_data = type == BOOT_RECORD || (type & 0xff) >= FIRST_VENDOR;
            if (!require(r, is_only_data, IMAGE_UNSUPPORTED) || !pass_over(r, len))
                return false;
        }
    }
    return leave_area(r);
}

// Takes an entry that must be of this type, and hold this SHA-256 digest.
static bool take_digest(reader *r, uint32_t wanted_type, const uint8_t *wanted,
                        image_verdict if_different) {
    uint8_t digest[CRYPTO_DIGEST_BYTES];
    uint32_t type, len;
    return take_pair(r, &type, &len) && require(r, type == wanted_type, IMAGE_UNSUPPORTED) &&
           require(r, len == sizeof digest, IMAGE_MALFORMED) && take(r, digest, sizeof digest) &&
           require(r, memcmp(digest, wanted, sizeof digest) == 0, if_different);
}

// No signature covers this area, so it may hold only what imgtool writes, once and in that order.
static bool check_trailing_area(reader *r, const uint8_t *digest) {
    static const uint8_t key_hash[CRYPTO_DIGEST_BYTES] = {TRUSTED_KEY_HASH};
    uint8_t signature[SIGNATURE_MAX_BYTES];
    uint32_t size, type, len;
    return enter_area(r, TRAILING_MAGIC, &size) &&
           take_digest(r, SHA256, digest, IMAGE_WRONG_HASH) &&
           require(r, r->at < r->end, IMAGE_UNSIGNED) &&
           take_digest(r, KEY_HASH, key_hash, IMAGE_WRONG_KEY) && take_pair(r, &type, &len) &&
           require(r, type == SIGNATURE_TYPE, IMAGE_UNSUPPORTED) &&
           require(r, len <= sizeof signature, IMAGE_MALFORMED) && take(r, signature, len) &&
           leave_area(r) && require(r, crypto_verify(digest, signature, len), IMAGE_BAD_SIGNATURE);
}

image_verdict image_check(const image_slot *slot, image_payload *payload) {
    reader r = {.slot = slot, .end = slot->size, .is_hashing = true, .refusal = IMAGE_CHECK_FAILED};
    uint8_t digest[CRYPTO_DIGEST_BYTES];
    uint32_t protected_size, counter = 0;
    image_payload found;

    if (!crypto_hash_start() || !take_header(&r, &found, &protected_size) ||
        !pass_over(&r, found.size) ||
        (protected_size != 0 && !take_protected_area(&r, protected_size, &counter)) ||
        !crypto_hash_finish(digest))
        return r.refusal;
    r.is_hashing = false;
    if (!check_trailing_area(&r, digest))
        return r.refusal;
    if (counter < slot->min_counter)
        return IMAGE_TOO_OLD;
    *payload = found;
    return IMAGE_GOOD;
}
