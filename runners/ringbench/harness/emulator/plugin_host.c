/* Runs a program under a QEMU plugin without QEMU, for systems whose own loads none. It takes
 * QEMU's arguments: -cpu NAME -plugin file=LIBRARY,KEY=VALUE,... PROGRAM. */
#include "flow/table.h"
#include "guest.h"
#include "qemu_plugin.h"
#include <dlfcn.h>
#include <elf.h>
#include <string.h>

#define MAX_SETTINGS 16

struct qemu_plugin_insn {
    uint64_t address, size;
    void (*on_access)(unsigned, uint32_t, uint64_t, void *);
    void *data;
};

struct qemu_plugin_tb {
    void (*on_entry)(unsigned, void *);
    void *data;
    size_t length;
    struct qemu_plugin_insn instructions[];
};

static struct guest guest;
static struct table blocks;
static struct qemu_plugin_tb *block;
static struct qemu_plugin_insn *instruction;
static void (*on_translation)(uint64_t, struct qemu_plugin_tb *);
static void (*on_end)(uint64_t, void *);
static void *end_data;

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id,
                                           void (*callback)(uint64_t, struct qemu_plugin_tb *)) {
    (void)id;
    on_translation = callback;
}

void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_plugin_tb *translated,
                                          void (*callback)(unsigned, void *), int flags,
                                          void *data) {
    (void)flags;
    translated->on_entry = callback;
    translated->data = data;
}

void qemu_plugin_register_vcpu_mem_cb(struct qemu_plugin_insn *watched,
                                      void (*callback)(unsigned, uint32_t, uint64_t, void *),
                                      int flags, int accesses, void *data) {
    (void)flags;
    if (accesses != READS_AND_WRITES || watched->on_access)
        give_up("a plugin gets one callback for all of an instruction's accesses");
    watched->on_access = callback;
    watched->data = data;
}

static void end_plugin(void) {
    on_end(0, end_data);
}

void qemu_plugin_register_atexit_cb(uint64_t id, void (*callback)(uint64_t, void *), void *data) {
    (void)id;
    on_end = callback;
    end_data = data;
    atexit(end_plugin);
}

size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *translated) {
    return translated->length;
}

struct qemu_plugin_insn *qemu_plugin_tb_get_insn(const struct qemu_plugin_tb *translated,
                                                 size_t index) {
    return (struct qemu_plugin_insn *)&translated->instructions[index];
}

uint64_t qemu_plugin_insn_vaddr(const struct qemu_plugin_insn *asked) {
    return asked->address;
}

static unsigned size_at(uint64_t address) {
    const uint8_t *code = guest.memory + address;
    if (guest.machine == EM_ARM)
        return code[1] >= 0xe8 ? 4 : 2;
    return guest.machine == EM_RISCV && (code[0] & 3) != 3 ? 2 : 4;
}

static void on_block(uc_engine *engine, uint64_t address, uint32_t bytes, void *unused) {
    (void)engine, (void)unused;
    if (!(block = (struct qemu_plugin_tb *)find(&blocks, address, bytes))) {
        block = allocate(sizeof *block + (bytes / 2 + 1) * sizeof *block->instructions);
        for (uint64_t at = address; at < address + bytes; at += size_at(at))
            block->instructions[block->length++] =
                (struct qemu_plugin_insn){.address = at, .size = size_at(at)};
        insert(&blocks, address, bytes, (uintptr_t)block);
        on_translation(0, block);
    }
    instruction = block->instructions;
    if (block->on_entry)
        block->on_entry(0, block->data);
}

/* To tell a hook where it is, Unicorn writes the state of an IT block into the processor.
 * Translated code counts on zero there, so the next block would begin under that condition. */
static void forget_it_state(uc_engine *engine) {
    const uint32_t it_bits = 0x0600fc00;
    uint32_t status = 0;
    uc_reg_read(engine, UC_ARM_REG_CPSR, &status);
    if (status & it_bits) {
        status &= ~it_bits;
        require(uc_reg_write(engine, UC_ARM_REG_CPSR, &status));
    }
}

static void on_access(uc_engine *engine, uc_mem_type type, uint64_t address, int bytes,
                      int64_t value, void *unused) {
    int counter = guest.machine == EM_ARM     ? UC_ARM_REG_PC
                  : guest.machine == EM_RISCV ? UC_RISCV_REG_PC
                                              : UC_ARM64_REG_PC;
    uint64_t place = 0;
    (void)type, (void)value, (void)unused;
    uc_reg_read(engine, counter, &place);
    if (guest.machine == EM_ARM)
        forget_it_state(engine);
    while (instruction->address != place)
        if (!(++instruction)->size)
            give_up("an access belongs to no instruction of its block");
    if (instruction->on_access)
        instruction->on_access(0, (uint32_t)__builtin_ctz((unsigned)bytes), address,
                               instruction->data);
}

/* Two commas stand for one. */
static int split_settings(char *text, char **settings) {
    int count = 1;
    settings[0] = text;
    for (const char *next = text; *next && count < MAX_SETTINGS; next++, text++) {
        int separates = next[0] == ',' && next[1] != ',';
        next += next[0] == ',' && !separates;
        *text = separates ? '\0' : *next;
        if (separates)
            settings[count++] = text + 1;
    }
    *text = '\0';
    return count;
}

int main(int argc, char **argv) {
    char *settings[MAX_SETTINGS];
    if (argc != 6 || strncmp(argv[4], "file=", 5))
        give_up("usage: -cpu NAME -plugin file=LIBRARY,KEY=VALUE,... PROGRAM");
    int count = split_settings(argv[4], settings);
    void *plugin = dlopen(settings[0] + 5, RTLD_NOW);
    int (*install)(uint64_t, const void *, int, char **) =
        plugin ? dlsym(plugin, "qemu_plugin_install") : NULL;
    if (!install)
        give_up(dlerror());
    if (install(0, NULL, count - 1, settings + 1) || !on_translation)
        give_up("the plugin refused its settings");
    guest = load_guest(argv[5], argv[2]);
    uc_hook hook;
    require(uc_hook_add(guest.engine, &hook, UC_HOOK_BLOCK, on_block, NULL, 1, 0));
    require(uc_hook_add(guest.engine, &hook, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, on_access, NULL,
                        1, 0));
    require(uc_emu_start(guest.engine, guest.entry, 0, 0, 0));
    give_up("the program stopped without exiting");
}
