# shellcheck disable=SC2016
load helpers

@test "levels and medians come from the train rows, and unseen levels are counted" {
    table 'c x .set' 'b 1 train' 'a 2.0 train' 'NA 10 train' 'a ? train' 'z 99 test' 'z NA test' > in.tsv
    says "column 'c': 2 rows have an unseen level" kp encode < in.tsv > out.tsv
    table 'c=a c=b c=NA x .set' '0 1 0 1 train' '1 0 0 2.0 train' '0 0 1 10 train' '1 0 0 2 train' \
        '0 0 0 99 test' '0 0 0 2 test' | cmp - out.tsv
}

@test "--mark-missing marks the numeric columns whose train rows have gaps, and a model keeps that" {
    table 'a b c .set' '1 5 u train' 'NA 7 NA train' '3 9 u train' '? NA u test' > in.tsv
    table 'a a=missing b c=u c=NA .set' '1 0 5 1 0 train' '2 1 7 0 1 train' '3 0 9 1 0 train' '2 1 7 1 0 test' > expected.tsv
    kp encode --mark-missing --save model < in.tsv | cmp - expected.tsv
    kp encode --load model < in.tsv | cmp - expected.tsv
    equal "$(table 'a b c' '4 4 u' | kp encode --load model)" "$(table 'a a=missing b c=u c=NA' '4 0 4 1 0')"
}

@test "--categorical makes levels of numbers, by value" {
    equal "$(table z 10 2 2.0 | kp encode --categorical z)" "$(table 'z=2 z=10' '0 1' '1 0' '1 0')"
}

@test "quantities and dates never silently become categories" {
    for format in '$%.0f' '%.0f%%' '1,%03.0f' '%02.0f/01/2024' '%.0f Jan 2024' '%.0f kg'; do
        { echo x && seq -f "$format" 28; } | refuses 1 "line 2, column 'x'.*quantities or dates.*--categorical" kp encode
        { echo x && seq -f "$format" 3; } | says 'quantities or dates' kp encode
    done
}

@test "a stray word among numbers is an error, in train and test rows alike" {
    table x 1 2 oops 4 | refuses 1 "line 4, column 'x': 'oops'" kp encode
    table 'x .set' '1 train' 'oops test' | refuses 1 "line 3, column 'x': 'oops'" kp encode
}

@test "row ids get a warning, and text ones are left out" {
    { table 'n code' && seq 30 | sed 's/.*/&\tH&/'; } > in.tsv
    says "'n' looks like a row id" kp encode < in.tsv > out.tsv
    grep -q "'code' looks like a row id" said.err
    equal "$(sed -n 1p out.tsv)" "$(table 'n .code')"
}

@test "a new name that clashes is refused" {
    table 'c c=a' 'a 1' 'b 2' | refuses 1 "two columns called 'c=a'" kp encode
}

@test "ids that start with digits are left out too, while dates and quantities still stop it" {
    for format in '%.0f-ABCDE' '%.0f-x' '%.0f_b' '%.0fABCDE' '%.0f/K' '555-%.0f' '%.0f-2291' 'Patient %.0f' '#%.0f'; do
        { echo code && seq -f "$format" 1001 1040; } | says "'code' looks like a row id.*left out" kp encode > out.tsv
        equal "$(sed -n 1p out.tsv)" .code
    done
    { echo code && printf '7%s\n' {a..f}{k..p}; } | says 'left out' kp encode
    for format in '%02.0f-Jan-2024' 'January %.0f, 2024' '%02.0f-01-2024' '2024/01/%02.0f 10:00' '%.0fGB' 'USD %.0f' '%.0f km/h'; do
        { echo x && seq -f "$format" 28; } | refuses 1 'quantities or dates' kp encode
    done
}

@test "years and other counts of time are not row ids" {
    { table 'Year season day_of_trial' && seq 40 | awk -v OFS='\t' '{ print 1979 + $1, 1950 + $1 * 7 % 40, $1 }'; } > in.tsv
    is_silent kp encode < in.tsv > out.tsv
    cmp out.tsv in.tsv
    { echo id && seq 1980 2019; } | says 'looks like a row id' kp encode
    { echo ticket && seq 1001 1040; } | says 'looks like a row id' kp encode
}

@test "a warning that fits many columns is given for a few, and then counted" {
    awk 'BEGIN {
        for (i = 0; i <= 30; i++) {
            for (c = 1; c <= 50; c++)
                printf i ? "%d\tH%d\t%s\t" : "n%d\th%d\tc%s\t", i ? i : c, i ? i : c, i == 30 ? "new" : i ? "old" : c
            print i == 30 ? "test" : i ? "train" : ".set"
        }
    }' > in.tsv
    says "unseen levels .* in 47 more columns: 'c4', 'c5'" kp encode < in.tsv > /dev/null
    grep -q "left out in 47 more columns: 'h4'" said.err
    equal "$(wc -l < said.err)" 12
}

@test "memory does not grow as rows times levels, in a fit or under --load" {
    unsanitized
    { echo c && seq 12000 | awk '{ print "v" $1 % 4000 }'; } > in.tsv
    between "$(peak_kilobytes kp encode --save model --input in.tsv)" 1 40000
    between "$(peak_kilobytes kp encode --load model --input in.tsv)" 1 40000
}

@test "codes with leading zeros are levels, and quantities with a stray one are not" {
    equal "$(table zip 01001 90210 90210 | kp encode --save model)" "$(table 'zip=01001 zip=90210' '1 0' '0 1' '0 1')"
    equal "$(table zip 1001 | is_silent kp encode --load model | tail -n 1)" "$(table '1 0')"
    equal "$(printf 'zip;x\n01001;1,5\n2A004;2\n' | kp from-csv | kp encode | sed -n 1p)" "$(table 'zip=01001 zip=2A004 x')"
    { echo zip && seq -f %05.0f 1001 1030 && seq -f %05.0f 1001 1030; } | kp encode | sed -n 1p | grep -q 'zip=01030$'
    { echo zip && seq -f %05.0f 1001 1030; } | says 'left out' kp encode > /dev/null
    for cells in '007 12 340 5' '0 10 20' '01.5 02.5' '05 -3 12'; do
        equal "$(tr ' ' '\n' <<< "x $cells" | kp encode | xargs)" "x $cells"
    done
}

@test "a column that is left out survives the next learner, whatever it is called" {
    seq 30 | edit 'BEGIN { print "x", "class", "pred", ".y" } { print $1 % 7, "room-" $1 "a", "NA", $1 % 5 }' > in.tsv
    kp encode < in.tsv | kp linear > out.tsv
    equal "$(values ..class < out.tsv) $(values ..pred < out.tsv)" "$(values class < in.tsv) $(values pred < in.tsv)"
}

@test "ids that are too long for a double stay apart, as levels and as groups" {
    table 'id .y' '1541815603606036480 0' '1541815603606036481 1' '1541815603606036482 2' '1541815603606036480 0' > in.tsv
    kp encode --categorical id --save model < in.tsv > out.tsv
    equal "$(cut -f 1-3 out.tsv | tail -n +2 | xargs)" '1 0 0 0 1 0 0 0 1 1 0 0'
    kp encode --load model < in.tsv | cmp - out.tsv
    equal "$(kp split --group id --test 0.3 --folds 2 < in.tsv | keep .set train | values id | tr ' ' '\n' | sort -u | wc -l)" 2
}
