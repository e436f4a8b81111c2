# Reads objdump's listing, in Intel syntax, of routines whose arguments are public pointers. Fails
# unless each is a straight line in which data stays in vector registers and memory, and every address
# is a fixed distance from an argument or the stack pointer.
BEGIN {
  FS = "\t"
  vector = "^v(movdqa64|p(add|sub|and|or|xor|srl|sll|ternlog|broadcast|cmpeq|movm2|erm|madd52[lh]u)q) "
  frame = "^(push +rbp|mov +rbp,rsp|(and|sub) +rsp,0x[0-9a-f]+|leave|vzeroupper|ret) *$"
  mask = "^(mov +eax,0x[0-9a-f]+|kmovw +k[2-7],eax)$"
}

NF == 2 {
  count++
  text = $2
  sub(/\[r(di|si|dx|cx|8|9|sp)(\+0x[0-9a-f]+)?\]/, "", text)
  # k1 is the only mask that depends on data, and it may not guard anything.
  is_vector = text ~ vector && text !~ /\[|[ ,][er][a-z0-9]+(,|$)|\{k1\}/
  if (!is_vector && text !~ frame && text !~ mask) {
    print "an instruction that this check does not follow: " $0
    failed = 1
  }
}

END { exit failed || !count }
