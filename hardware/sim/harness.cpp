// Drives the Verilated testbench for src/simulator.rs.
// Each request is a line of a letter and two numbers; each answer is a line of three numbers.
#include <cinttypes>
#include <cstdio>

#include "Vtop.h"
#include "verilated.h"

namespace {

struct Bench {
  Vtop top;
  uint64_t cycles = 0, accesses = 0, trace = 0;

  explicit Bench(VerilatedContext* context) : top(context) {
    top.psel_i = top.penable_i = top.probe_i = top.clk_i = 0;
    top.rst_ni = 1;
    top.eval();
    reset();
  }

  void tick() {
    if (top.busy_o) {
      cycles++;
      accesses += top.ram_req_o;
      trace = (trace ^ top.trace_o) * 0x100000001b3;  // FNV-1a's step
    }
    top.clk_i = 1;
    top.eval();
    top.clk_i = 0;
    top.eval();
  }

  void reset() {
    top.rst_ni = 0;
    top.eval();
    tick();
    top.rst_ni = 1;
    top.eval();
  }

  void transfer(bool write, uint32_t address, uint32_t value) {
    top.psel_i = 1;
    top.pwrite_i = write;
    top.paddr_i = address & 0xfff;
    top.pwdata_i = value;
    top.eval();
    tick();
    top.penable_i = 1;
    top.eval();
    answer(top.prdata_o, top.pslverr_o, top.pready_o);
    tick();
    top.psel_i = top.penable_i = 0;
    top.eval();
  }

  static void answer(uint64_t first, uint64_t second, uint64_t third) {
    std::printf("%" PRIu64 " %" PRIu64 " %" PRIu64 "\n", first, second, third);
    std::fflush(stdout);
  }
};

}  // namespace

int main() {
  VerilatedContext context;
  context.randReset(2);  // no register or RAM word starts from a known value
  context.randSeed(1);
  Bench bench(&context);
  Vtop& top = bench.top;

  char request;
  uint32_t first, second;
  while (std::scanf(" %c %" SCNu32 " %" SCNu32, &request, &first, &second) == 3) {
    switch (request) {
      case 'r':
      case 'w':
        bench.transfer(request == 'w', first, second);
        break;
      case 't':  // run until idle, for at most `first` cycles
        for (uint32_t i = 0; i < first && top.busy_o; i++) bench.tick();
        Bench::answer(top.busy_o, top.done_o, top.error_o);
        break;
      case 'x':
        bench.reset();
        Bench::answer(0, 0, 0);
        break;
      case 'c':  // take the counters
        Bench::answer(bench.cycles, bench.accesses, bench.trace);
        bench.cycles = bench.accesses = bench.trace = 0;
        break;
      case 'p':
        top.probe_i = 1;
        bench.tick();
        top.probe_i = 0;
        Bench::answer(top.residue_o, 0, 0);
        break;
      default:
        return 1;
    }
  }
  top.final();
}
