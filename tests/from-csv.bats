load helpers

# reads FORMAT [OPTION...]: that file gives the clean table.
reads() {
    # shellcheck disable=SC2059
    equal "$(printf "$1" | kp from-csv --quiet "${@:2}")" "$(printf 'Fläche m²\ttown\tprice\n1.5\tSan José\t1200\n20.25\tNA\t-3')"
}

@test "any of the four separators, with quotes, spaces, a BOM and any line end" {
    reads 'Fläche m²,town,price\n1.5,San José,1200\n20.25,,-3\n'
    reads 'Fläche m²|town|price\r\n1.5|San José|1200\r\n20.25|NaN|-3'
    reads 'Fläche m²\ttown\tprice\r1.5\tSan José\t1200\r20.25\t?\t-3\r'
    reads '\xef\xbb\xbf"Fläche m²";"town";"price"\n"1.5";"San\r\nJosé";"1200"\n"20.25";"NA";"-3"\n'
    reads ' Fläche m² , town , price\n\n 1.5 , " San José " ,1200\xc2\xa0\n,,\n20.25,#N/A,-3\n'
}

@test "a title, an index column and empty columns are dropped" {
    reads 'Sales\n\nFläche m²,town,price\n1.5,San José,1200\n20.25,,-3\n'
    reads 'Sales,,\nExported,2024,\nFläche m²,town,price\n1.5,San José,1200\n20.25,,-3\n'
    reads ',Fläche m²,town,price\n0,1.5,San José,1200\n1,20.25,,-3\n'
    reads '"","Fläche m²","town","price"\n"1",1.5,"San José",1200\n"2",20.25,NA,-3\n'
    reads 'Fläche m²,town,price,,\n1.5,San José,1200,,\n20.25,,-3,,\n'
    reads 'a,b,c\nFläche m²,town,price\n1.5,San José,1200\n20.25,,-3\n' --skip 1
    equal "$(printf ',a\nMazda,5\nFiat,7\n' | kp from-csv | values .index)" 'Mazda Fiat'
}

@test "decimal commas, thousands separators and units become plain numbers" {
    reads 'Fläche m²;town;price\n1,5;San José;1200\n20,25;;-3\n'
    reads 'Fläche m²,town,price\n"1,5",San José,1 200 €\n"20,25",,-3 €\n'
    reads 'Fläche m²,town,price\n1.5%%,San José,"\x241,200"\n20.25%%,,-\x243\n'
    reads 'Fläche m²;town;price\n1,5;San José;1.200\n20,25;;-3\n' --decimal comma
    equal "$(printf 'a;b\n1,5;1,200\n' | kp from-csv | values b)" 1.200
    equal "$(printf 'a,b\n1,2024-01-05\n2,1.2.3\n' | kp from-csv | values b)" '2024-01-05 1.2.3'
}

@test "what is ambiguous is refused, with the flag that settles it" {
    printf 'a,b\n1,"1,200"\n' | refuses 1 "line 2, column 'b': '1,200'.*--decimal" kp from-csv
    printf 'a;b\n1,5;1.200\n' | refuses 1 "'1.200'.*--decimal" kp from-csv
    printf 'a,b;c\n1,2;3\n' | refuses 1 --delimiter kp from-csv
    printf '1,2\n3,4\n' | refuses 1 --no-header kp from-csv
    printf 'a,b\nx,1\nTotal,1\n' | refuses 1 'line 3.*--skip-footer' kp from-csv
    equal "$(printf '1,2\n3,4\n' | kp from-csv --no-header)" "$(table 'c1 c2' '1 2' '3 4')"
    equal "$(printf 'a,b\nx,1\nTotal,1\n' | kp from-csv --skip-footer 1 | values a)" x
}

@test "other encodings need --encoding" {
    printf 'Fläche m²,town,price\n1.5,San José,1200\n20.25,,-3\n' > utf8.csv
    for encoding in WINDOWS-1252 UTF-16; do
        iconv -t $encoding utf8.csv > other.csv
        refuses 1 'line 1 is not valid UTF-8.*--encoding' kp from-csv < other.csv
        kp from-csv --encoding $encoding < other.csv | cmp - <(kp from-csv < utf8.csv)
    done
    refuses 2 'not known' kp from-csv --encoding martian < utf8.csv
}

@test "a character that straddles a read is kept whole" {
    { echo name && seq -f '€%.0fé€€x' 100000; } > in.csv
    kp from-csv < in.csv > out.tsv
    cmp in.csv out.tsv
}

@test "broken files are refused at their line" {
    refuses 1 empty kp from-csv < /dev/null
    printf 'a,b\n' | refuses 1 'no rows' kp from-csv
    printf 'a,b\n"x\ny",2\n3\n4,5\n' | refuses 1 'line 4, column 2' kp from-csv
    printf 'a,b\n1,2\n3,4,5\n' | refuses 1 'line 3, column 3' kp from-csv
    printf 'a,b\n1,2\n3,"x\n4,5\n' | refuses 1 'line 3, column 2: a quote' kp from-csv
    printf 'a,a\n1,2\n' | refuses 1 'line 1, column 2' kp from-csv
    printf 'a,,c\n1,2,3\n' | refuses 1 'column 2: the column has no name' kp from-csv
}
