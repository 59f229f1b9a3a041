# awk -v results=DIR -v page=FILE -f rows.awk -f headlines.awk HEADLINES: holds a page against rows of
#   table, where (COLUMN=VALUE ...), words.
# The page must have the words, with each {COLUMN FORMAT} filled in from the one row that matches.
# {-COLUMN FORMAT} changes the sign.
BEGIN {
    while ((getline line < page) > 0)
        text = text " " line
    gsub(/ +/, " ", text)
    gsub(/−/, "-", text)
}

function filled(table, where, words,    before, after, field, sign, found) {
    while (match(words, /[{][^}]*[}]/)) {
        before = substr(words, 1, RSTART - 1)
        after = substr(words, RSTART + RLENGTH)
        split(substr(words, RSTART + 1, RLENGTH - 2), field, " ")
        sign = sub(/^-/, "", field[1]) ? -1 : 1
        if (look_up(table, where, field[1], found) != 1 || found[1] ~ /^(NaN)?$/)
            return ""
        words = before sprintf(field[2], is_number(found[1]) ? sign * found[1] : found[1]) after
    }
    return words
}

function fault(words) {
    return words == "" ? "is missing" : index(text, words) ? "" : "wants " page " to say: " words
}

FNR > 1 { record($1 " [" $2 "]", fault(filled($1, $2, $3))) }
END { conclude("sentences of " page " agree with the results") }
