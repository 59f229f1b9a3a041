# awk -v name=NAME -f arff.awk: a dense ARFF file as TSV, with an empty cell for a missing value.
# If any level of a nominal attribute would be read as a number or as missing, all of them get the
# prefix c, so that the column stays a category.
BEGIN {
    OFS = "\t"
    NUMBER = "[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?"
    NO_LABEL = "^ *(" NUMBER "|[-+]?[Ii]nf(inity)?|NA|NaN|nan|NaT|[?]|#?N/A|n/a|<NA>|null|NULL)? *$"
    QUOTED = "^('([^'\\\\]|\\\\.)*'|\"([^\"\\\\]|\\\\.)*\")"
}

function refuse(fault) {
    print "arena: " name ", line " NR ": " fault > "/dev/stderr"
    has_failed = 1
    exit 1
}

# TSV has no room for a tab or a line break, so each becomes a space.
function unescaped(text,    done, at, escaped) {
    while (at = index(text, "\\")) {
        escaped = substr(text, at + 1, 1)
        done = done substr(text, 1, at - 1) (escaped ~ /[tnr]/ ? " " : escaped)
        text = substr(text, at + 2)
    }
    return done text
}

# Takes the next value off `rest`, and sets `was_quoted`. A bare value runs up to the pattern `end`.
function take(end,    value) {
    sub(/^ +/, "", rest)
    if (was_quoted = match(rest, QUOTED)) {
        value = substr(rest, 2, RLENGTH - 2)
        rest = substr(rest, RLENGTH + 1)
        value = unescaped(value)
    } else {
        if (rest ~ /^['"]/)
            refuse("a quote is never closed")
        value = match(rest, end) ? substr(rest, 1, RSTART - 1) : rest
        rest = substr(rest, length(value) + 1)
        sub(/ +$/, "", value)
    }
    sub(/^ +/, "", rest)
    return value
}

# Fills values[1...] from a list with commas, and is_missing[1...] likewise. Returns their number.
function read_list(text, values, is_missing,    count) {
    rest = text
    do {
        values[++count] = take(",")
        is_missing[count] = values[count] == "?" && !was_quoted
    } while (sub(/^,/, "", rest))
    if (rest != "")
        refuse("a comma must follow a quoted value")
    return count
}

function read_attribute(    count, levels, unused) {
    rest = substr($0, length("@attribute") + 1)
    header = header (width++ ? OFS : "") take("[ {]")
    if (sub(/^[{]/, "", rest) && sub(/[}]$/, "", rest))
        for (count = read_list(rest, levels, unused); count > 0; count--)
            if (levels[count] ~ NO_LABEL)
                prefix[width] = "c"
}

function print_row(    count, c) {
    if (/^[{]/)
        refuse("sparse rows are not supported")
    if ((count = read_list($0, cell, is_gap)) != width)
        refuse(count " values for " width " attributes")
    for (c = 1; c <= width; c++)
        printf "%s%s", is_gap[c] ? "" : prefix[c] cell[c], c < width ? OFS : ORS
}

{
    gsub(/[\t\r]/, " ")
    sub(/^ +/, "")
    sub(/ +$/, "")
}
/^(%|$)/ { next }
is_data { print_row(); next }
tolower($0) ~ /^@attribute / { read_attribute() }
tolower($0) == "@data" { is_data = 1; print header }

END {
    if (!has_failed && !is_data)
        refuse("no @data, so this is not ARFF")
}
