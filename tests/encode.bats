load helpers

@test "levels and medians come from the train rows, and unseen levels are counted" {
    table 'c x .set' 'b 1 train' 'a 2.0 train' 'NA 10 train' 'a ? train' 'z 99 test' 'z NA test' > in.tsv
    says "column 'c': 2 rows have an unseen level" kp encode < in.tsv > out.tsv
    table 'c=a c=b c=NA x .set' '0 1 0 1 train' '1 0 0 2.0 train' '0 0 1 10 train' '1 0 0 2 train' \
        '0 0 0 99 test' '0 0 0 2 test' | cmp - out.tsv
}

@test "--categorical makes levels of numbers, by value" {
    equal "$(table z 10 2 2.0 | kp encode --categorical z)" "$(table 'z=2 z=10' '0 1' '1 0' '1 0')"
}

@test "quantities and dates never silently become categories" {
    for format in '$%.0f' '%.0f%%' '1,%03.0f' '2024-01-%02.0f' '%.0f Jan 2024' '%.0f kg'; do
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
