# Passes TAP through, and ends it with the totals. A test that never reported has failed.
{ print; fflush() }
/^1\.\.[0-9]+$/ { planned = substr($0, 4) }
/^ok / { if (/ # skip/) skipped++; else passed++ }
END {
    failed = planned - passed - skipped
    printf "%d passed, %d failed%s\n", passed, failed, skipped ? ", " skipped " skipped" : ""
    exit failed > 0 || passed == 0
}
