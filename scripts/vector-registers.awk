# Reads objdump's listing, in Intel syntax, of routines whose arguments are public pointers. Fails
# unless each is a straight line in which data stays in vector registers and memory, and every address
# is a fixed distance from an argument or the stack pointer.
BEGIN {
  FS = "\t"
  general = "r([a-d]x|[sd]i|[sb]p|[0-9]+)"
  vector = "^v(movdqa64|p(add|sub|and|or|xor|srl|sll|ternlog|broadcast|cmpeq|movm2|erm|madd52[lh]u)q) "
  pointers = "^((push|pop) +" general "|(mov|lea|and|sub) +" general ",(" general "|0x[0-9a-f]+)?)$"
  others = "^(leave|vzeroupper|ret|call +[0-9a-f]+ <.*>|mov +eax,0x[0-9a-f]+|kmovw +k[2-7],eax) *$"
}

NF == 2 {
  count++
  text = $2
  sub("\\[" general "(\\+0x[0-9a-f]+)?\\]", "", text)
  # k1 is the only mask that depends on data, and it may not guard anything.
  is_vector = text ~ vector && text !~ /\[|[ ,][er][a-z0-9]+(,|$)|\{k1\}/
  if (!is_vector && text !~ pointers && text !~ others) {
    print "an instruction that this check does not follow: " $0
    failed = 1
  }
}

END { exit failed || !count }
