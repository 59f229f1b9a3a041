load helpers

@test "pairs become a dense table, with cells as typed" {
    equal "$(printf '+1 1:0.70 3:1e-3\n-1 2:5\n' | kp from-libsvm)" "$(table 'x1 x2 x3 .y' '0.70 0 1e-3 +1' '0 5 0 -1')"
}

@test "a BOM, CRLF, tabs, blank lines, comments, any order and rows with no feature are fine" {
    equal "$(printf '\xef\xbb\xbf# a: b\r\n1\t2:5  1:4 # 9:9\r\n\r\n  0 \r\n2 1:7#c' | kp from-libsvm)" \
        "$(table 'x1 x2 .y' '4 5 1' '0 0 0' '7 0 2')"
}

@test "--features fixes the width, and --zero-based the first index" {
    equal "$(printf '1 1:2\n0\n' | kp from-libsvm --features 2)" "$(table 'x1 x2 .y' '2 0 1' '0 0 0')"
    equal "$(echo '1 0:2 1:3' | kp from-libsvm --zero-based --features 2)" "$(table 'x1 x2 .y' '2 3 1')"
    echo '1 3:2' | refuses 1 'line 1: the index 3 is beyond the width of 2.*--features' kp from-libsvm --features 2
    echo 1 | refuses 1 --features kp from-libsvm
}

@test "a qid is carried along, and the common options apply" {
    equal "$(printf '3 qid:7 1:2 2:1\n2 1:4\n' | kp from-libsvm --positive 2 --ignore x2)" \
        "$(table 'x1 .x2 .y .qid' '2 1 0 7' '4 0 1 NA')"
}

@test "a bad line is refused with its number and its fault" {
    while IFS='|' read -r line message; do
        printf '1 1:1\n\n%s\n' "$line" | refuses 1 "line 3.*$message" kp from-libsvm
    done << 'END'
1 0:5|index 0.*--zero-based
1 2:5 1:1 2:5|index 2 twice
1 -1:5|'-1' is not a whole number
1 1.5:5|'1.5' is not a whole number
1 :5|'' is not a whole number
1 100000:5|too large
1 99999999999999999999999:5|too large
1 2:|not a finite number
1 2:nan|not a finite number
1 2:3:4|not a finite number
1 2|not index:value
1 qid:a 1:1|qid 'a'
1:5 2:1|not with a label
1,2 1:5|several labels
x,y|not a number.*from-csv
END
    printf '1 1:\xff\n' | refuses 1 'line 1 is not valid UTF-8' kp from-libsvm
    echo '# only this' | refuses 1 'is empty' kp from-libsvm
}

@test "memory follows the file, not the dense table" {
    unsanitized
    seq 1000 | sed 's/.*/1 &:1 50000:2/' > in.txt
    between "$(peak_kilobytes kp from-libsvm --input in.txt)" 1 40000
}
