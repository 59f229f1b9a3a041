# predict --stream: each line is answered as it arrives, and a bad one harms no other.
# shellcheck disable=SC2016
load helpers

claims() {
    kp synth friedman --rows "$1" --features 5 | edit 'BEGIN { print "age", "town", "sold", "years", "claims" } NR > 1 {
        print int(20 + 50 * $1), "t" int(4 * $2), sprintf("%d-%02d-15", 2000 + 20 * $3, 1 + NR % 12), 1 + NR % 3, int($6 / 4) }'
}

fit_claims() {
    claims 100 | kp fit --quiet --target claims --ignore years --save model encode 'then' linear --loss poisson --exposure years > /dev/null
}

@test "a coprocess gets the header and each row before it sends the next line" {
    fit_claims
    mkfifo questions answers
    kp predict --stream --load model < questions > answers 2> err &
    exec {ask}> questions {hear}< answers
    answer() { table "$1" >&"$ask" && read -r -t 60 -u "$hear" row; }
    answer 'age town sold years'
    equal "$(xargs <<< "$row")" 'age town sold years .pred .fit_task .caution'
    answer 'old t1 2010-01-15 1'
    [[ $row == old*NaN*"error: line 2, column 'age'"* ]]
    printf '30\tt' >&"$ask"
    answer '1 2010-01-15 1'
    equal "$row" "$(table 'age town sold years' '30 t1 2010-01-15 1' | kp predict --load model | tail -n 1)"
    exec {ask}>&-
    status=0 && wait $! || status=$?
    equal "$status $(wc -l < err)" '1 1'
}

@test "good lines get what they get without it, whatever the model and the line ends" {
    claims 100 > value.tsv
    edit 'NR > 1 { $5 = $5 > 3 ? "yes" : "no" } 1' value.tsv > two.tsv
    edit 'NR > 1 { $5 = $5 > 3 ? "many" : $5 > 2 ? "some" : "few" } 1' value.tsv > many.tsv
    while read -r data recipe; do
        # shellcheck disable=SC2086
        kp fit --target claims --save model $recipe < "$data.tsv" > /dev/null 2>&1
        { printf '\xef\xbb\xbf' && head -n 9 "$data.tsv" | sed 's/$/\r/; 4s/^/\n/' && printf 'NA\tnew\t2010-01-15\t1\tNA'; } > new.tsv
        { cat new.tsv && echo; } > ended.tsv
        same_output 'is_silent kp predict --stream --threads 1 --load model < ended.tsv' 'kp predict --threads 1 --load model < ended.tsv'
        # A line with no newline is a batch of its own, and BLAS rounds by the batch and the threads.
        same_output 'kp predict --stream --load model < new.tsv' 'kp predict --load model < new.tsv' 1e-12
        same_output 'head -n 1 new.tsv | kp predict --stream --load model' 'kp predict --load model < new.tsv | sed -n 1p'
    done << 'END'
value gp --kernel auto
value encode then standardize then transform --method log1p then krr --cv 3 then conformal --quantiles 0.2 then transform --method log1p --undo
two --positive no encode then standardize then svm --cv 3 then platt then decide then conformal
many encode then standardize then linear --loss logistic --cv 3 then conformal
END
}

@test "each bad line gets a marked row and one message, and its batch is unharmed" {
    fit_claims
    claims 30 | cut -f 1-4 > good.tsv
    {
        head -n 11 good.tsv
        table '30 t1' '30 t1 2010-01-15 1 9' 'old t1 2010-01-15 1' '30 t1 2010-13-45 1' '30 t1 2010-01-15 0' '1e300 t1 2010-01-15 1'
        sed -n 12,21p good.tsv
        printf '3\0000\tt1\t2010-01-15\t1\n30\tt\r1\t2010-01-15\t1\n'
        head -c 20000000 /dev/zero | tr '\0' 1 && echo
        tail -n 10 good.tsv
    } > in.tsv
    status=0 && kp predict --stream --load model < in.tsv > out.tsv 2> err || status=$?
    equal "$status" 1
    equal "$(sed -E 's/^predict: line ([0-9]+).*/\1/' err | xargs)" '12 13 14 15 16 17 28 29 30'
    equal "$(edit '$5 == "NaN" { print NR }' out.tsv | xargs)" '12 13 14 15 16 17 28 29 30'
    equal "$(edit '{ print NF }' out.tsv | uniq | wc -l)" 1
    same_output 'edit "\$5 == \"NaN\" { print \$NF }" out.tsv' 'sed "s/^predict/error/" err'
    equal "$(sed -n '12,14p; 29p' out.tsv | cut -f 1-4 | tr '\t' ,)" $'30,t1,,\n30,t1,2010-01-15,1\nold,t1,2010-01-15,1\n30,t?1,2010-01-15,1'
    same_output 'grep -v NaN out.tsv | cut -f 1-5' 'kp predict --load model < good.tsv | cut -f 1-5'
    grep 'line 30 is longer than 16 MiB' err
}

@test "a bad row keeps its target and the positive label, but no stale prediction" {
    table 'x kind' '1 a' '2 b' '3 a' '4 b' | kp fit --target kind --save model linear --loss logistic > /dev/null
    table '.pred x kind' '7 oops a' > in.tsv
    run -1 --separate-stderr kp predict --stream --load model --input in.tsv
    equal "$(pick x .y .pred .prob .positive_label <<< "$output" | tail -n 1 | xargs)" 'oops a NaN NaN b'
}

@test "a bad header or model stops it at once" {
    fit_claims
    table 'age town years' '30 t1 1' | refuses 1 "no column 'sold'" kp predict --stream --load model
    table 'age town sold' | refuses 1 years kp predict --stream --load model
    echo 'age,town,sold,years' | refuses 1 from-csv kp predict --stream --load model
    refuses 1 empty kp predict --stream --load model < /dev/null
    table age | refuses 1 absent kp predict --stream --load absent
}

@test "memory does not grow with the lines, good or bad" {
    unsanitized
    fit_claims
    peak() {
        awk -v OFS='\t' -v n="$1" 'BEGIN { print "age", "town", "sold", "years", ".note"
            for (i = 0; i < n; i++) print i % 20 ? 30 : "old", "t1", "2010-01-15", 1, sprintf("%900d", i) }' > in.tsv
        env time -o peak.txt -f %M kp predict --stream --load model < in.tsv 2> /dev/null | wc -l > count || true
        equal "$(cat count)" $(($1 + 1)) && tail -n 1 peak.txt
    }
    between "$(peak 12000)" 0 "$(peak 3000) + 2000"
}
