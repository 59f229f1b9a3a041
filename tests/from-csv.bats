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

# gives FORMAT OPTIONS ROW...: that file gives those rows, with no warning.
gives() {
    local options
    read -ra options <<< "$2"
    # shellcheck disable=SC2059
    equal "$(printf -- "$1" | kp from-csv --quiet "${options[@]}" 2>&1)" "$(table "${@:3}")"
}

@test "a first line that looks like data draws a warning, and one that can't be names an error" {
    for file in '5.1,3.5,a\n4.9,3.0,a\n6.3,2.9,b' 'Ann,31\nBo,45' 'Ann,1985\nBo,1990' 'red,yes\nblue,no\nred,no' \
        '1,NA,3\n4,5,6' 'a;1,5\nb;2' '2024-01-05,3.5,x\n2024-01-06,2,y' '1,2,3,a\n2,5,1,a' \
        'Ann,1912,1987\nBo,1930,2001' '9,7,4,2,1,a\n8,7,5,3,1,b'; do
        printf '%b\n' "$file" | says 'warning: line 1 looks like data.*--no-header' kp from-csv
    done
    for file in '5.1,5.1,a\n4.9,3.0,b' 'y,n,y\nn,n,y' '5.1,,a\n4.9,3.0,b'; do
        printf '%b\n' "$file" | refuses 1 'line 1, column [23].*--no-header' kp from-csv
    done
    gives '5.1,a\n4.9,a\n' --header '5.1 a' '4.9 a'
}

@test "years, places and doses are names" {
    gives 'land,1990,2000,2005\nPeru,1.5,2,3\n' '' 'land 1990 2000 2005' 'Peru 1.5 2 3'
    gives 'Title\nland,1990,2000\nPeru,1.5,2\n' '' 'land 1990 2000' 'Peru 1.5 2'
    gives '0,1,kind\n0.5,2,a\n' '' '0 1 kind' '0.5 2 a'
    gives 'rat,10,20,30\nA,1,5,2\n' '' 'rat 10 20 30' 'A 1 5 2'
    gives 'country,1990,2000\nA,1995,2001\nB,1800,2200\n' '' 'country 1990 2000' 'A 1995 2001' 'B 1800 2200'
    gives 'land,2021,2022\nA,1995,2001\n' '' 'land 2021 2022' 'A 1995 2001'
    gives 'sample,1100,1098,1096\nA,0.11,0.12,0.1\n' '' 'sample 1100 1098 1096' 'A 0.11 0.12 0.1'
    gives 'sample,1100,1050,900\nA,0.11,0.12,0.1\n' '' 'sample 1100 1050 900' 'A 0.11 0.12 0.1'
    gives 'rat,0.3,0.2,0.1\nA,1,5,2\n' '' 'rat 0.3 0.2 0.1' 'A 1 5 2'
    gives 'male,age\nmale,30\nfemale,40\n' '' 'male age' 'male 30' 'female 40'
}

@test "a row of units, a second header and a repeated one draw a warning" {
    printf 'size,price\nm,EUR\n1,2\n3,4\n' | says 'line 2 has words above.*--skip 1' kp from-csv
    printf 'Source,WDI\n\nyear,ppm\n1,2\n' | says 'line 3 has words above.*--skip 2' kp from-csv
    printf 'a,b\n1,2\n3,4\na,b\n5,6\n' | says 'line 4 repeats the header' kp from-csv
}

@test "commas beside decimal points are not silently decimal marks" {
    printf 'codes,x\n"1,2",0.5\n"2,10",1.25\n' > in.csv
    equal "$(says "'codes' has commas.*--decimal comma" kp from-csv < in.csv)" "$(table 'codes x' '1,2 0.5' '2,10 1.25')"
    equal "$(kp from-csv --decimal comma < in.csv)" "$(table 'codes x' '1.2 0.5' '2.10 1.25')"
    printf 'codes;x\n1,2;0.5\n' | says 'warning.*--decimal point' kp from-csv
    printf 'codes,x\n"1,2",5\n' | says "reading '1,2' as 1.2" kp from-csv
}

@test "a quote within an unquoted cell is text, and an unclosed one is still an error" {
    gives 'item,size\npipe,3"\nrod,4"\n' '' 'item size' 'pipe 3"' 'rod 4"'
    gives 'size";item\r\n2"x4";"a,b"\r\n3"";c' '' 'size" item' '2"x4" a,b' '3"" c'
    gives 'a;"b,c"\nx;"y,z"\n' '' 'a b,c' 'x y,z'
    printf 'a,b\n1,3"\n2,"x\n3,y\n' | refuses 1 'line 3, column 2: a quote' kp from-csv
    printf 'a,b\n1,"x"y\n' | refuses 1 'line 2, column 2: a quote' kp from-csv
}

@test "a block of facts above an empty line is a title" {
    for end in '\n' '\r\n'; do
        gives "\"Source\",\"WDI\",$end$end\"Updated\",\"2020\",$end$end\"Land\",\"Code\",\"1960\",\"1961\",$end\"Peru\",\"PER\",\"\",\"2\",$end" \
            '' 'Land Code 1960 1961' 'Peru PER NA 2'
    done
    gives 'Source,WDI,\n,,\nland,code,zone\nPeru,PER,south\n' '' 'land code zone' 'Peru PER south'
    printf 'a,b\nx,2\n\ny,4,5\nz,1,1\n' | refuses 1 'line 4, column 3' kp from-csv
}

@test "rows of numbers are no title, and a title that could be a table draws a warning" {
    for rows in "a,b\n$(seq -f '%g,7' 15)" 'a,b\n1,NA' '1,2\n3,4' 'a\n1\n2'; do
        printf '%b\n\nstat,a,b\nmean,8,7\nsd,4,0\n' "$rows" | refuses 1 '--skip|--no-header' kp from-csv
    done
    printf 'name,age\nAnn,31\nBo,45\n\nstat,a,b\nmean,8,7\n' > in.csv
    says 'warning: the lines above line 5.*--skip 4 ' kp from-csv < in.csv
    gives "$(cat in.csv)" '--skip 4' 'stat a b' 'mean 8 7'
    gives 'Sales\nby town\n\nExported,2024\na,b,c\n1,2,3\n' '' 'a b c' '1 2 3'
    gives 'Sales\n2024\na,b\n1,2\n' '' 'a b' '1 2'
}

@test "a cell more in every row is taken in silence only if it is R's own row number" {
    for file in '"x","y"\n"A",0.5,2\n"B",1,' 'x\ty\nA\t0.5\t2\nB\t1\t'; do
        printf '%b\n' "$file" | says 'warning.*--row-names' kp from-csv > out.tsv
        table '.index x y' 'A 0.5 2' 'B 1 NA' | cmp - out.tsv
    done
    for file in '"city","pop"\n"Paris",2,148\n"Lyon",1,513\n"Nice",1,342' 'x\ty\n1\t5\t6\n2\t7\t8' \
        '"age","income"\n"34","50","1"\n"51","62","0"'; do
        printf '%b\n' "$file" | says 'warning.*--row-names' kp from-csv --quiet
    done
    for file in 'age\tincome\n34\t50\t1\n51\t62\t0\n29\t41\t1' 'age\tincome\n29\t50\t1\n34\t62\t0'; do
        printf '%b\n' "$file" | refuses 1 'line 2, column 3.*--row-names' kp from-csv
    done
    gives '"x" "y"\n"1" 0.5 2\n"2" 1 3\n' '--delimiter blank' 'x y' '0.5 2' '1 3'
    gives 'x,y\nA,0.5,\nB,1,\n' '' 'x y' 'A 0.5' 'B 1'
    printf 'fruit,price\napple,1,5\npear,2,5\n' | refuses 1 'line 2, column 3.*--row-names' kp from-csv
    gives 'x,y\nA,0.5,2\n' --row-names '.index x y' 'A 0.5 2'
}

@test "--delimiter blank cuts at runs of spaces and tabs, and is named where it is needed" {
    reads '  "Fläche m²"   town\t price \n 1.5 "San José"  1200\r\n\n20.25\t\t""  -3' --delimiter blank
    for file in 'x   y\n1   2\n10  3' '1 2 3\n4 5 6' 'name  town\nAnn   York' '"x" "y"\n"A" 0.5 2'; do
        for tool in from-csv split; do
            printf '%b\n' "$file" | refuses 1 '--delimiter blank' kp $tool
        done
    done
    printf 'name age\nAnn 31\n' | says 'warning.*--delimiter blank' kp from-csv
    printf 'full name\nAnn Lee\nBo Ek\n' > names.csv
    equal "$(kp from-csv < names.csv 2>&1)" "$(cat names.csv)"
    gives 'a b c\n1  3\n' '--delimiter blank --no-header --skip 1' 'c1 c2' '1 3'
}

@test "spaces between thousands do not cut a single column" {
    equal "$(printf 'annual salary\n52 000\n61 500\n48 250\n70 000\n' | kp from-csv --quiet 2>&1)" \
        "$(printf 'annual salary\n52000\n61500\n48250\n70000')"
    equal "$(printf 'net price\n1 200.5 €\nNA\n3 100 250 €\n' | kp from-csv --quiet 2>&1 | paste -sd /)" \
        'net price/1200.5/NA/3100250'
    printf 'x y\n52 100\n61 500\n' | says 'warning.*--delimiter blank' kp from-csv > out.tsv
    equal "$(paste -sd / out.tsv)" 'x y/52100/61500'
}

@test "LIBSVM, ARFF and JSON are named, by from-csv and by the tools that read TSV" {
    printf '%% Iris, by "Fisher\n\n@RELATION iris\n@attribute x real\n@attribute k {a,b}\n@data\n1,a\n%%\n2,?\n' > in.arff
    for tool in from-csv split; do
        for file in '+1 1:0.7 2:1' '# a, b\r\n-1\r\n+1 qid:1 3:1 # c' '1,2 1:5\n3 2:1' '1\t1:0.5\n0\t2:1'; do
            printf '%b\n' "$file" | refuses 1 from-libsvm kp $tool
        done
        refuses 1 'ARFF.*--skip 6 --no-header --comment %' kp $tool < in.arff
        echo '[{"a": 1}]' | refuses 1 JSON kp $tool
    done
    equal "$(kp from-csv --skip 6 --no-header --comment % < in.arff)" "$(table 'c1 c2' '1 a' '2 NA')"
    gives '1\t10:30\n2\t11:45\n' --no-header 'c1 c2' '1 10:30' '2 11:45'
}

@test "--comment drops whole lines, and is named where it is needed" {
    gives '# a; "b\nx,y\n  # c, d\n1,#2\n#\n' '--comment #' 'x y' '1 #2'
    equal "$(printf 'x,y\n1,"a\n#b"\n' | kp from-csv --comment '#' | values y)" 'a #b'
    for file in '# If used, please cite\nyear,ppm\n1980,338' '#a,b,c\n#d\nyear,ppm\n1980,338' \
        '# a, "b\nyear,ppm\n1980,338' 'year,ppm\n# gap\n1980,338'; do
        printf '%b\n' "$file" | refuses 1 "--comment '#'" kp from-csv
    done
    printf '# If used, please cite\nname,town\nAnn,York\n' | says "warning.*--comment '#'" kp from-csv
    printf 'a,b\n1,2\n# x, y\n3,4\n' | says "warning: line 3.*--comment '#'" kp from-csv
    printf '# If used, please cite\nx\ty\n1\t2\n' | refuses 1 "from-csv --comment '#'" kp split
    gives '#,tag\n1,a\n' '' '# tag' '1 a'
    gives '#hex,n\n#fff,1\n' '' '#hex n' '#fff 1'
    refuses 2 'single visible' kp from-csv --comment // < /dev/null
}

@test "--missing replaces the missing words, and one that it keeps survives the pipe" {
    printf 'region,x\nNA,1\nEU,-999.0\n,3\n-,5\n' > in.csv
    says 'writing NA as "NA"' kp from-csv --missing -999,- < in.csv > out.tsv
    table 'region x' '"NA" 1' 'EU NA' 'NA 3' 'NA 5' | cmp - out.tsv
    equal "$(kp from-csv --missing '' < in.csv | kp encode | cut -f 1,4)" \
        "$(table 'region="NA" region=NA' '1 0' '0 0' '0 1' '0 0')"
}

@test "an encoding that holds its last letter back gives it up" {
    gives 'a,b\n1,xa' '--encoding WINDOWS-1258' 'a b' '1 xa'
    gives 'a,b\n1,\xe0' '--encoding WINDOWS-1255' 'a b' '1 א'
}

@test "an empty pipe suggests that an earlier tool failed, and an empty file does not" {
    touch empty
    for tool in from-csv from-libsvm split; do
        true | refuses 1 'the input is empty.*earlier tool' kp $tool
        refuses 1 'empty is empty; expected [^,]*$' kp $tool --input empty
    done
}

@test "--pad fills in a row's last cells, and is named where it is needed" {
    printf 'a,b,c\n1,2,3\n4,5\n6\n7,8,9\n' | refuses 1 'line 3, column 3.*--pad' kp from-csv
    printf 'a\tb\n1\t2\n3\n' | refuses 1 'line 3.*from-csv --pad' kp split
    gives 'a,b,c\n1,2,3\n4,5\n6\n7,8,9\n' --pad 'a b c' '1 2 3' '4 5 NA' '6 NA NA' '7 8 9'
    gives 'Title\na;b;c\n1;2\n4;5\n' --pad 'a b c' '1 2 NA' '4 5 NA'
    gives 'a,b,c\n1\n2\n3\n4,5\n' --pad 'a b c' '1 NA NA' '2 NA NA' '3 NA NA' '4 5 NA'
    gives '1,2\n3,4,5\n' '--pad --no-header' 'c1 c2 c3' '1 2 NA' '3 4 5'
    printf 'a,b\n1,2\n3,4,5\n' | refuses 1 'line 3, column 3' kp from-csv --pad
}

@test "a survey's questions and ids draw a warning, and --skip-after-header drops them" {
    ids='"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"'
    for rows in '31,yes\n45,no\n52,no' 'old,yes\nyoung,no' '31,yes'; do
        printf '%b\n' "Q1,Q2\nYour age,\"Do you\nsmoke?\"\n$ids\n$rows" > in.csv
        says 'warning: from line 2.*--skip-after-header 2 ' kp from-csv < in.csv
        equal "$(kp from-csv --skip-after-header 2 < in.csv 2>&1)" "$(printf '%b' "Q1,Q2\n$rows" | tr , '\t')"
    done
    printf 'Q1,Q2\nWhere?,Why not?\nYork,cost\nBath,time\n' | says '--skip-after-header 1 ' kp from-csv
    printf 'size,price\nm,EUR\n1,2\n3,4\n' | says '--skip-after-header 1 ' kp from-csv
    gives 'Title\nsize,price\nm,EUR\n1,2\n' '--skip-after-header 1' 'size price' '1 2'
    gives 'ask,tag\nWhy?,"{""a"":1}"\nHow?,"{""a"":2}"\n' '' 'ask tag' 'Why? {"a":1}' 'How? {"a":2}'
    printf 'a,b\n1,2\n' | refuses 1 'leaves none' kp from-csv --skip-after-header 1
}

@test "a file that is not text is named, with a command that converts it" {
    is_named() {
        printf '%b' "$1" > in.bin
        for tool in from-csv from-libsvm split; do refuses 1 "$2" kp $tool < in.bin; done
    }
    seq 1000 | gzip > in.gz
    refuses 1 'gzip -dc' kp from-csv --encoding WINDOWS-1252 < in.gz
    refuses 1 'gzip -dc' kp split < in.gz
    is_named 'PK\x03\x04\x14\x00\n\x00table.csv' 'zip archive.*unzip -p'
    is_named 'PK\x03\x04\x14\x00\n\x00[Content_Types].xml' 'Excel.*ssconvert'
    is_named '\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1' 'Excel.*ssconvert'
    is_named '\x24FL2@(#) IBM SPSS STATISTICS' 'SPSS.*readstat'
    is_named '<stata_dta><header><release>118' 'Stata.*readstat'
    is_named '\x72\x02\x01\x00\x03\x00' 'Stata.*readstat'
    gives 'PK,BZh\n1,2\n' '' 'PK BZh' '1 2'
}

@test "messages name the file's own line, past a title, comments and quoted line breaks" {
    printf 'Sales\n\nnote,x\n"a\nb",1\n# c\nd,2\ne,3\nf,4\ng,oops\n' > in.csv
    kp from-csv --comment '#' --number-lines < in.csv > out.tsv
    equal "$(values .file_line < out.tsv)" '4 7 8 9 10'
    kp split --test 0 < out.tsv | refuses 1 "line 10, column 'x'" kp standardize --ignore note
    for end in '\n' '\r\n' '\r'; do
        printf '%b' "Sales${end}a,b${end}1,\xe9$end" | refuses 1 'line 3 is not valid' kp from-csv
    done
}
