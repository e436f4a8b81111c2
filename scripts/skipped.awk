# Lists what the suites skipped, once each. It reads their logs, which are named after them.
function skipped(what) {
  if (!seen[what, FILENAME]++) suites[what] = suites[what] (suites[what] ? ", " : "") FILENAME
}

# The test kit's harness names what a test lacks.
/^test \[SKIPPED: no / {
  sub(/^test \[SKIPPED: no /, "")
  sub(/\].*/, "")
  skipped("the tests that need " $0)
  next
}
/^test .* \.\.\. ignored/ { sub(/ +\.\.\. ignored/, ""); skipped("the " $0); next }
# The first is pytest's way, and the second is ours.
sub(/^SKIPPED( \[[0-9]+\]|:) /, "") { skipped($0) }

END { for (what in suites) print "SKIPPED: " what " (" suites[what] ")" }
