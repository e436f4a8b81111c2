/* A QEMU plugin that counts the guest's instructions in a file, where the guest can read them.
 *   qemu-aarch64 -plugin count.so,counter=FILE PROGRAM
 * Debian does not ship the header of the plugin interface. This is version 1 of it, as in QEMU 6 to 8. */
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct block;
enum { INLINE_ADD_U64 };
size_t qemu_plugin_tb_n_insns(const struct block *block);
void qemu_plugin_register_vcpu_tb_exec_inline(struct block *block, int operation, void *target, uint64_t amount);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t, struct block *));

const int qemu_plugin_version = 1;

static uint64_t *counter;

static void on_translation(uint64_t id, struct block *block) {
    (void)id;
    qemu_plugin_register_vcpu_tb_exec_inline(block, INLINE_ADD_U64, counter, qemu_plugin_tb_n_insns(block));
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
    (void)info;
    if (argc != 1 || strncmp(argv[0], "counter=", 8)) return 1;
    int file = open(argv[0] + 8, O_RDWR);
    if (file < 0 || ftruncate(file, sizeof *counter)) return 1;
    counter = mmap(NULL, sizeof *counter, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (counter == MAP_FAILED) return 1;
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    return 0;
}
