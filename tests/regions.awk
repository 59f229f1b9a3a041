# Reads `objdump -drt` of some object files, and prints a chain of calls from each OpenMP region that
# reaches the allocator or a message. To take a function's address counts as calling it.

function add_call(callee) {
    if (callee != "")
        calls[caller] = calls[caller] " " callee
}

function chain_to_danger(node,    count, callees, k, callee, rest) {
    if (node in visited)
        return ""
    visited[node] = 1
    count = split(calls[node], callees, " ")
    for (k = 1; k <= count; k++) {
        callee = callees[k]
        if (callee ~ /^(track|release|tracked_realloc|say|fail_as|fail_again)$/)
            return " > " callee
        rest = chain_to_danger((file_of[node] ":" callee) in file_of ? file_of[node] ":" callee : defined[callee])
        if (rest != "")
            return " > " callee rest
    }
    return ""
}

# The target that an instruction shows is a placeholder if a relocation follows it.
$2 ~ /^R_/ {
    shown = ""
    sub(/[-+]0x.*/, "", $3)
    add_call($3)
    next
}

{
    add_call(shown)
    shown = $NF ~ /^<[^+]*>$/ ? substr($NF, 2, length($NF) - 2) : ""
}

/file format/ { file = substr($1, 1, length($1) - 1) }

$2 == "g" && $3 == "F" { defined[$NF] = file ":" $NF }

/^[0-9a-f]+ <.*>:$/ {
    name = substr($2, 2, length($2) - 3)
    sub(/\.cold$/, "", name)
    caller = file ":" name
    file_of[caller] = file
}

END {
    for (region in file_of)
        if (region ~ /_omp_fn|omp_outlined/) {
            split("", visited)
            if ((chain = chain_to_danger(region)) != "")
                print region chain
        }
}
